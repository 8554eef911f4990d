format: 1
name: Snäck
family: kitchen
orders: 2
open_orders: 1
false_recipe: 0.3
ingredients:
  rice: {storage: human, colour: "#f4efe2"}
  tuna: {storage: robot}
recipes:
  nigiri:
    stack: [shaped rice, cut tuna]
    variants:
      plain: [rice, cut tuna]
hints:
  pot: {text: Mind the pot, cost: 2}
