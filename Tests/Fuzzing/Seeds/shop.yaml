# shop
name: Shop
open: &o {expanded: true}
children:
  - name: "Fruit"
    <<: *o
    children: [Figs, 0x1F, ~]
  - name: >
      Tea
---
name: !!str 2
