// Each is cut off, undone and tried again, until its third fault disables it.
// oxlint-disable no-unsafe-finally

let spoilt = 0;
const deeper = () => 1 + deeper();

function spin() {
  for (;;) {
    try {
      for (;;) spoilt++;
    } finally {
      continue;
    }
  }
}

ss.at(2, spin);
ss.at(6, () => /(a+)+b/.test("a".repeat(60 + spoilt++)));
ss.at(10, () => spoilt++ + deeper());
ss.at(14, () => Array.from({ length: 99 }, () => new ArrayBuffer(++spoilt << 17)));
ss.at(20, () => (ss.storage.spoilt = spoilt));
