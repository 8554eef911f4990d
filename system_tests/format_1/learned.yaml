# When to speak, as learnt by tomcom.
format: 1
task: Café
hints: [fuse]
cost: 1.5
features: [about, style, told, unseen, errors, last]
rows:
- {when: [rule, flash, no, no, 0, fine], silent: -3.0, speak: 1e-3, times: [40, 20]}
