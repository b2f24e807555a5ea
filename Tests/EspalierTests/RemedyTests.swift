import Espalier
import TestSupport
import Testing

struct RemedyTests {
  @Test func aWrappedErrorKeepsItsRemediesAndItsDelay() {
    let error = refusal {
      try EspalierError.locating("here") {
        throw EspalierError(.busy, "no", remedies: [.force], retryAfter: .seconds(2))
      }
    }
    #expect(error?.description == "here: no")
    #expect(error?.remedies == [.force])
    #expect(error?.retryAfter == .seconds(2))
  }

  @Test func theStoreOffersWhatFitsTheCause() throws {
    let sandbox = try Sandbox()
    let store = try sandbox.store()
    let tree = store.defaultUser.tree(named: "main")
    var builder = TreeSource.Builder()
    try builder.add("a", name: "A")
    try builder.add("b", under: "a", name: "B")
    let source = try builder.build()
    try tree.import(source)
    #expect(refusal { try tree.import(source) }?.remedies == [.chooseImportMode])
    #expect(refusal { try tree.edit { try $0.remove("a") } }?.remedies == [.removeRecursively])
    #expect(refusal { try store.removeTree(named: "x") }?.remedies == [.listNames])
    #expect(
      refusal { try tree.nodes.forEachChange(since: nil) { _ in } }?.remedies == [.startSyncing])
    #expect(refusal { try tree.join(from: Store.temporary()) }?.remedies == [.startSyncingAtPeer])
  }

  @Test func aTreesRefusalHasRemedies() {
    #expect(TreeRefusal.readOnly.error(tree: "t").remedies == [.joinReplacing])
    #expect(TreeRefusal.quota.error(tree: "t").remedies == [.stopSyncing])
  }
}
