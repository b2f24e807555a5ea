/// Where an outline's level 1 rows are.
struct SectionLayout {
  let headers: [Int]
  let count: Int

  init(_ snapshot: Snapshot, count: Int) throws {
    headers = try snapshot.locator()?.topRows() ?? []
    self.count = count
    guard zip(headers, headers.dropFirst() + [count]).allSatisfy(<), headers.isEmpty == (count == 0)
    else { throw RowLocator.miscount }
  }

  func section(holding index: Int) -> Int {
    headers.partitionIndex { $0 > index } - 1
  }

  func rows(inSection section: Int) -> Range<Int> {
    headers[section] + 1..<(section + 1 < headers.count ? headers[section + 1] : count)
  }
}
