extension RandomAccessCollection where Index == Int {
  /// The first index whose element passes a test that all the later ones pass too.
  @inlinable
  package func partitionIndex(where passes: (Element) -> Bool) -> Int {
    var low = startIndex
    var high = endIndex
    while low < high {
      let middle = low + (high - low) / 2
      if passes(self[middle]) { high = middle } else { low = middle + 1 }
    }
    return low
  }
}
