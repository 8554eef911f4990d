format: 1
dictionary: DICT_5X5_50
page_markers: no
screen:
  width: 800
  marker_size: 50
  markers: {8: [0, -100], 9: [800, -100], 10: [400, 550]}
boards:
  robot: {width: 200, height: 150, marker_size: 60, markers: {20: [-45, 30], 21: [245, 30]}}
