"""How common each false rule is, from what people did."""
