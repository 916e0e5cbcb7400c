// The top level registers callbacks. `ss.d.ts` lists all that they can do.

ss.onStart(async () => {
  ss.message("Cross the river.");
  const { unit: first } = await ss.nextEnter("east_bank", { owner: 1 });
  await ss.wait(1.5);

  const ambush = ss.spawn(3, "soldier", 2, [37, 4]);
  ss.order(ambush, "attack", first);
  ss.setVariable("ambushed", true);
  ss.message("Ambush!");

  await ss.until(() => ss.count({ owner: 2 }) === 0, 5);
  ss.victory(1);
});

// What `ss.storage` holds is shown by `inspect` and `diff`, and survives an edit of this file.
ss.onDeath({ owner: 2 }, ({ unit }) => {
  ss.storage.kills = (ss.storage.kills ?? 0) + 1;
  console.log("unit", unit, "has fallen");
});
