# When to speak, as learnt by tomcom.
format: 1
task: sushi
hints: [recipe_salmon_nigiri, recipe_shrimp_nigiri, recipe_tuna_maki, recipe_crab_maki, recipe_trout_roll,
  recipe_california_roll, robot_hand, pot, board, stack, plate, working_on]
cost: 1.5
features: [about, style, told, unseen, errors, last]
# silent, speak: the return that is expected, without the cost of the message.
# times: how often it stayed silent, and how often it spoke.
rows:
- {when: [rule, explanation, 'no', 'no', '0', fine], silent: -2.1512504344035634, speak: -0.9979337948357446, times: [1876, 650]}
- {when: [rule, explanation, 'no', 'no', '0', unexplained], silent: -2.1664563883812162, speak: -0.9160033882447786, times: [170, 10]}
- {when: [rule, explanation, 'no', 'no', '1', among others], silent: -2.729764687370209, speak: -1.0800632013608809, times: [242, 143]}
- {when: [rule, explanation, 'no', 'no', '1', fine], silent: -3.398897489086568, speak: -0.8291248541956567, times: [60, 168]}
- {when: [rule, explanation, 'no', 'no', '1', this alone], silent: -2.9976149614297802, speak: -0.9365340712864924, times: [67, 133]}
- {when: [rule, explanation, 'no', 'no', '1', unexplained], silent: -2.188785978261826, speak: -2.188785978261826, times: [8, 0]}
- {when: [rule, explanation, 'no', 'no', 2+, among others], silent: -2.7446243204962064, speak: -1.6779357725854198, times: [139, 6]}
- {when: [rule, explanation, 'no', 'no', 2+, fine], silent: -2.732984608601251, speak: -0.8199433180287923, times: [116, 38]}
- {when: [rule, explanation, 'no', 'no', 2+, this alone], silent: -2.563502066227906, speak: -0.887199766722577, times: [58, 24]}
- {when: [rule, explanation, 'no', 'no', 2+, unexplained], silent: -2.4132688301133274, speak: -2.4132688301133274, times: [9, 0]}
- {when: [rule, explanation, 'yes', 'no', '0', fine], silent: -1.018251422366764, speak: -0.805450222007718, times: [1501, 58]}
- {when: [rule, explanation, 'yes', 'no', '0', unexplained], silent: -0.9247145921051039, speak: -0.8723792660797947, times: [145, 7]}
- {when: [rule, explanation, 'yes', 'no', '1', among others], silent: -0.8088291213262607, speak: -2.9742365808701727, times: [180, 2]}
- {when: [rule, explanation, 'yes', 'no', '1', fine], silent: -0.6177840702790609, speak: -1.0860892828165014, times: [191, 21]}
- {when: [rule, explanation, 'yes', 'no', '1', this alone], silent: -1.056539509886055, speak: -1.056539509886055, times: [38, 0]}
- {when: [rule, explanation, 'yes', 'no', '1', unexplained], silent: -0.7994094944381827, speak: -0.7994094944381827, times: [12, 0]}
- {when: [rule, explanation, 'yes', 'no', 2+, among others], silent: -1.7281375740011249, speak: -0.9148122233484257, times: [63, 4]}
- {when: [rule, explanation, 'yes', 'no', 2+, fine], silent: -1.3604218926696883, speak: -1.0056444504637103, times: [63, 4]}
- {when: [rule, explanation, 'yes', 'no', 2+, this alone], silent: -1.4697874710605263, speak: -0.7964582509027542, times: [15, 1]}
- {when: [rule, explanation, 'yes', 'no', 2+, unexplained], silent: -1.6081824425281006, speak: -1.6081824425281006, times: [6, 0]}
- {when: [state, explanation, 'no', 'no', '0', fine], silent: -1.0872869324751118, speak: -1.004204883070297, times: [23428, 1059]}
- {when: [state, explanation, 'no', 'no', '0', unexplained], silent: -1.040596570197256, speak: -0.9882783663156024, times: [855, 23]}
- {when: [state, explanation, 'no', 'no', '1', among others], silent: -1.1374768622941185, speak: -1.41885218588999, times: [624, 16]}
- {when: [state, explanation, 'no', 'no', '1', fine], silent: -0.9583697209336662, speak: -1.0904814176254911, times: [2915, 114]}
- {when: [state, explanation, 'no', 'no', '1', this alone], silent: -0.9564862532312164, speak: -0.9564862532312164, times: [63, 0]}
- {when: [state, explanation, 'no', 'no', '1', unexplained], silent: -0.9284544406266912, speak: -0.9942934129445182, times: [86, 5]}
- {when: [state, explanation, 'no', 'no', 2+, among others], silent: -1.157941135500525, speak: -1.6207694555433099, times: [226, 5]}
- {when: [state, explanation, 'no', 'no', 2+, fine], silent: -0.911356070572377, speak: -0.8881346354288098, times: [893, 40]}
- {when: [state, explanation, 'no', 'no', 2+, this alone], silent: -1.451334903216555, speak: -1.0544001542052155, times: [13, 1]}
- {when: [state, explanation, 'no', 'no', 2+, unexplained], silent: -0.9631753969681446, speak: -0.9304647473492799, times: [30, 1]}
- {when: [state, explanation, 'no', 'yes', '0', fine], silent: -1.0723377703824524, speak: -1.0011901120039297, times: [21395, 775]}
- {when: [state, explanation, 'no', 'yes', '0', unexplained], silent: -1.0458229908215586, speak: -0.8269809727748391, times: [125, 3]}
- {when: [state, explanation, 'no', 'yes', '1', among others], silent: -1.2548481572767523, speak: -0.9454385355315305, times: [242, 6]}
- {when: [state, explanation, 'no', 'yes', '1', fine], silent: -0.925403646545798, speak: -1.0092587849727785, times: [2376, 80]}
- {when: [state, explanation, 'no', 'yes', '1', this alone], silent: -1.0000416578763505, speak: -0.7114467521028107, times: [51, 4]}
- {when: [state, explanation, 'no', 'yes', '1', unexplained], silent: -1.0460522683599367, speak: -1.0460522683599367, times: [16, 0]}
- {when: [state, explanation, 'no', 'yes', 2+, among others], silent: -1.128889876567428, speak: -0.9687934490553771, times: [95, 4]}
- {when: [state, explanation, 'no', 'yes', 2+, fine], silent: -0.9656663256864554, speak: -0.9941582312387711, times: [712, 23]}
- {when: [state, explanation, 'no', 'yes', 2+, this alone], silent: -1.164632052441647, speak: -0.9974790477273577, times: [39, 1]}
- {when: [state, explanation, 'no', 'yes', 2+, unexplained], silent: -0.8543867446238457, speak: -0.8543867446238457, times: [7, 0]}
- {when: [state, explanation, 'yes', 'no', '0', fine], silent: -1.0882146800215706, speak: -0.981867861184279, times: [1785, 104]}
- {when: [state, explanation, 'yes', 'no', '0', unexplained], silent: -0.9970058196971094, speak: -0.9694250572170597, times: [71, 2]}
- {when: [state, explanation, 'yes', 'no', '1', among others], silent: -1.3835344024549592, speak: -1.0112086587360143, times: [66, 2]}
- {when: [state, explanation, 'yes', 'no', '1', fine], silent: -1.1764765851306793, speak: -0.9902003061353912, times: [44, 1]}
- {when: [state, explanation, 'yes', 'no', '1', this alone], silent: -1.241239604491412, speak: -1.241239604491412, times: [3, 0]}
- {when: [state, explanation, 'yes', 'no', '1', unexplained], silent: -0.6047105645502409, speak: -0.6047105645502409, times: [2, 0]}
- {when: [state, explanation, 'yes', 'no', 2+, among others], silent: -1.2637451693868567, speak: -1.051950124088923, times: [14, 2]}
- {when: [state, explanation, 'yes', 'no', 2+, fine], silent: -1.2859520105276407, speak: -1.2859520105276407, times: [13, 0]}
- {when: [state, explanation, 'yes', 'no', 2+, unexplained], silent: -1.5379327962302114, speak: -1.5379327962302114, times: [1, 0]}
