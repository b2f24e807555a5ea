extension [Int64] {
  /// The indexes of a longest increasing subsequence: the most siblings that can stay put.
  func longestRise() -> [Int] {
    guard zip(self, dropFirst()).contains(where: >=) else { return [Int](indices) }
    var tails: [Int] = []
    var previous: [Int?] = []
    for (index, value) in enumerated() {
      let length = tails.partitionIndex { self[$0] >= value }
      previous.append(length > 0 ? tails[length - 1] : nil)
      if length == tails.count { tails.append(index) } else { tails[length] = index }
    }
    return [Int](sequence(first: tails[tails.count - 1]) { previous[$0] })
  }
}
