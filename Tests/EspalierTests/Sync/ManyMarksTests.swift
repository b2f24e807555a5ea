import EspalierReplication
import TestSupport
import Testing

@testable import Espalier

/// Marks are looked up and written many at a time, so these cross the bounds of a batch.
struct ManyMarksTests {
  @Test(arguments: [31, 32, 33, 1_024, 2_500])
  func theNewestOfRepeatedMarksIsKeptAndLoggedOnce(count: Int) throws {
    let sandbox = try Sandbox()
    let store = try sandbox.store()
    // Every third node is missing. The ids agree in the bytes that a batch is sorted by.
    let ids = (0..<count).map { NodeID("long prefix \($0)") }
    var builder = TreeSource.Builder()
    for index in ids.indices where index % 3 != 0 { try builder.add(ids[index], name: "n") }
    try store.defaultUser.tree().import(builder.build())
    func changes(stamp: Int64, isOn: (Int) -> Bool) -> [Change] {
      ids.indices.map {
        Change(
          tree: "main", node: ids[$0], flag: .selected, reach: .own,
          value: MarkValue(stamp: stamp, isOn: isOn($0)))
      }
    }
    try store.apply(Array(changes(stamp: 2) { _ in true }.prefix(count / 2)), user: "default")
    let newest = changes(stamp: 4) { $0 % 2 == 0 }
    let repeats = zip(changes(stamp: 3) { _ in true }, newest).flatMap { [$0, $1, $1] }
    let summary = try store.apply(repeats + changes(stamp: 1) { _ in true }, user: "default")

    var logged: [Change] = []
    let end = try store.forEachChange(user: "default") { logged.append($0) }
    #expect(logged.count == count)
    #expect(Set(logged) == Set(newest))
    #expect(summary.receivedWithoutNode == 4 * ((count + 2) / 3))
    #expect(
      try store.defaultUser.tree().outline().rows(in: 0...).filter { $0.check == .on }.map(\.id)
        == ids.indices.filter { $0 % 3 != 0 && $0 % 2 == 0 }.map { ids[$0] })
    #expect(try store.check() == [])
    try store.apply(newest, user: "default")
    #expect(try store.forEachChange(user: "default") { _ in }.cursor == end.cursor)
  }
}
