Fruit:
  - Figs
  - Pears
