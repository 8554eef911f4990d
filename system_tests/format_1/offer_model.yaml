format: 1
activity:
  ready: [0.7, 0.299, 1e-3]
acceptance: {accepted: 3, declined: 1}
rewards: {goal: 3.5}
