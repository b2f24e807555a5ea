/// The numbers to add up, each with its node, in memory that grows with the nodes that have one.
struct AmountList {
  typealias Link = SparseTree<Amount>.Link

  private var links: [Link] = []
  /// The number of links at which repeats are merged.
  private var mergeCount: Int = 1 << 21

  /// Adds a node's number. A place without a parent is looked up later, in the order of the keys.
  mutating func add(_ amount: Amount, at place: Place) throws {
    try links.requireRoomToAppend()
    links.append(Link(place: place, value: amount))
    guard place.parent == 0, links.count >= mergeCount else { return }
    try mergeRepeats()
    mergeCount = max(mergeCount, 2 * links.count)
  }

  /// Gives up its links, one for each node. It is left empty, so that their storage is not copied.
  mutating func takeLinks(placedBy queries: QueryRepository) throws -> [Link] {
    try mergeRepeats()
    for index in links.indices where links[index].place.parent == 0 {
      links[index].place = try queries.place(of: links[index].place.key)
    }
    defer { links = [] }
    return links
  }

  private mutating func mergeRepeats() throws {
    links.sort { $0.place.key < $1.place.key }
    var count = 0
    for index in links.indices {
      let link = links[index]
      if count > 0, links[count - 1].place.key == link.place.key {
        try links[count - 1].value?.add(link.value ?? 0)
      } else {
        links[count] = link
        count += 1
      }
    }
    links.removeLast(links.count - count)
  }
}
