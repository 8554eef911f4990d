format: 1
name: Knöpfe
family: buttons
episodes: 3
length: 2
colours: 2
preview: 1.5
robot_seconds: [1, 2]
parameters: {policy: tomcom}
