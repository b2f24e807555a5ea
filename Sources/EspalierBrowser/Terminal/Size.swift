struct Size: Equatable {
  let columns: Int
  let lines: Int
}
