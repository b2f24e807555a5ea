- <<: &a {name: A, tags: [x]}
  children:
  - {<<: [{name: b}, *a]}
