# Getting an object, after Görür, Rosman, Hoffman and Albayrak (2017). Their first action, to search,
# has a button for each place. The robot can show her where to search, and can take the object.
format: 1
name: fetch
description: Find the keys and take them.

aspects:
  place:
    values: [shelf, drawer, box, bag, coat, sofa, desk, car]
    start: desk
    prior:
      {shelf: .125, drawer: .125, box: .125, bag: .125, coat: .125, sofa: .125, desk: .125, car: .125}
    label: keys' place
  keys:
    values: [lost, found, held]
    labels: {lost: not found yet, held: in your hand}
    known: true
  searched:
    values: [nothing, shelf, drawer, box, bag, coat, sofa, desk, car]
    label: last searched
    known: true
  page: {values: [news, sport, weather], known: true}

actions:
  search_shelf:
    when: {keys: lost}
    set: {searched: shelf}
    cases: [{when: {place: shelf}, set: {keys: found}}, {}]
  search_drawer:
    when: {keys: lost}
    set: {searched: drawer}
    cases: [{when: {place: drawer}, set: {keys: found}}, {}]
  search_box:
    when: {keys: lost}
    set: {searched: box}
    cases: [{when: {place: box}, set: {keys: found}}, {}]
  search_bag:
    when: {keys: lost}
    set: {searched: bag}
    cases: [{when: {place: bag}, set: {keys: found}}, {}]
  search_coat:
    when: {keys: lost}
    set: {searched: coat}
    cases: [{when: {place: coat}, set: {keys: found}}, {}]
  search_sofa:
    when: {keys: lost}
    set: {searched: sofa}
    cases: [{when: {place: sofa}, set: {keys: found}}, {}]
  search_desk:
    when: {keys: lost}
    set: {searched: desk}
    cases: [{when: {place: desk}, set: {keys: found}}, {}]
  search_car:
    when: {keys: lost}
    set: {searched: car}
    cases: [{when: {place: car}, set: {keys: found}}, {}]
  take:
    - {when: {keys: found}, set: {keys: held}, reward: 10, label: take the keys}
    # Worth less than her own, so the robot never does it unasked.
    - {who: robot, when: {keys: found}, set: {keys: held}, reward: 9, label: hand the keys over}
  read_newspaper:  # an intention that has nothing to do with the keys
    set: {page: {map: {news: sport, sport: weather, weather: news}}}

goal: {keys: held}

regions:
  room: {shows: [keys, searched]}
  newspaper: {shows: page}

hints:
  place: {about: place, text: "Try the {place}"}

parameters:
  offers: true
  policy: none  # a hint would end the search before she could get stuck
