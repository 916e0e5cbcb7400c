// The top level registers callbacks. `ss.d.ts` lists all that they can do.

async function mission() {
  if (!ss.variable("ambushed")) {
    ss.message("Cross the river.");
    const [first] = await ss.until(() => {
      const across = ss.units({ owner: 1, in: "east_bank" });
      return across.length > 0 ? across : null;
    });
    await ss.wait(1.5);

    ss.order(ss.spawn(3, "soldier", 2, [37, 4]), "attack", first);
    ss.setVariable("ambushed", true);
    ss.message("Ambush!");
  }
  await ss.until(() => ss.count({ owner: 2 }) === 0, 5);
  ss.victory(1);
}

ss.onStart(mission);
// A save that is given an edited script has lost its waits, so the mission takes up its place again.
ss.onLoad(() => ss.waitTicks(1).then(mission));

// What `ss.storage` holds is shown by `inspect` and `diff`, and survives an edit of this file.
ss.onDeath({ owner: 2 }, ({ unit }) => {
  ss.storage.kills = (ss.storage.kills ?? 0) + 1;
  console.log("unit", unit, "has fallen");
});
