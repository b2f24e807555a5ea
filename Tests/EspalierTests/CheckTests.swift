import Espalier
import TestSupport
import Testing

struct CheckTests {
  let sandbox: Sandbox
  let store: Store

  init() throws {
    sandbox = try Sandbox()
    store = try sandbox.store { $0.tuning.blockSize = 2 }
    try store.defaultUser.tree().import(TreeSource("A(B(b1, b2), C(c), D(d), E, F(G(g))), H"))
    let outline = try store.defaultUser.tree().outline()
    try outline.expandAll()
    try outline.collapse(["B", "G"])
    try outline.select(["F", "b1"])
  }

  @Test func anUnknownKindOfEntryInATreesLogIsDamage() throws {
    let tree = store.defaultUser.tree()
    try tree.startSyncing()
    try tree.edit { try $0.rename("H", to: "Aitch") }
    try sandbox.connection().execute("UPDATE tree_entry SET body = x'0f'")
    #expect(refusal { try tree.rename("H", to: "Again") }?.code == .damaged)
    #expect(try store.check().count == 1)
  }

  /// Damage may give an error or wrong rows, but never a trap or a hang.
  func useDespiteDamage() {
    guard let outline = try? store.defaultUser.tree().outline() else { return }
    for start in 0..<12 { _ = try? outline.rows(in: start..<start + 20) }
    _ = try? outline.index(of: "g")
    _ = try? store.defaultUser.tree().nodes.statistics()
  }

  @Test(arguments: [
    "UPDATE node SET size = size + 1 WHERE id = 'C'",
    "UPDATE node SET size = 9223372036854775807",
    "UPDATE node SET children = -4 WHERE id = 'A'",
    "UPDATE node SET leaves = 0 WHERE id = 'F'",
    "UPDATE node SET height = 9 WHERE id = ''",
    "UPDATE node SET lazies = 1 WHERE id = 'A'",
    "UPDATE node SET tiers = 0",
    "UPDATE node SET tiers = -1",
    "UPDATE block SET size = size + 1 WHERE tier = 2",
    "UPDATE block SET children = 9223372036854775807",
    "DELETE FROM block WHERE position > 0",
    "UPDATE tally SET delta = delta - 1 WHERE tier = 0 AND own > 0",
    "UPDATE tally SET delta = 5 WHERE tier = 1",
    "UPDATE tally SET nested = -9223372036854775808",
    "UPDATE tally SET inside = 0",
    "UPDATE tally SET own = own + 1 WHERE own > 0",
    "UPDATE tally SET nested = 0 WHERE flag = 1",
    "UPDATE tally SET below = 0 WHERE flag = 1",
    "UPDATE block SET height = 7",
    "INSERT INTO block VALUES (1, 1, 0, 1, 1, 0)",
    "INSERT INTO block VALUES (999, 1, 0, 1, 1, 0)",
    "INSERT INTO tally VALUES (9, 0, 0, 0, 0, 3, 0, 0, 0, 1)",
    "UPDATE user SET last_sequence = 1",
    "UPDATE user SET learned_at = -5",
    "UPDATE user SET newest_stamp = 9223372036854775807",
    "DELETE FROM tally",
    "DROP INDEX tally_by_node",
    "DROP INDEX node_by_parent",
    "DROP TABLE tally",
    "DROP TABLE block",
    "INSERT INTO tally VALUES (1, 0, 999, 0, 0, 3, 0, 0, 0, 1)",
    "DELETE FROM change_log WHERE node = 'B'",
    "INSERT INTO change_log VALUES (1, 99, 1, 0, 'E', 0)",
    "UPDATE user SET newest_stamp = 5",
  ])
  func aDamagedCacheIsFoundAndRepaired(damage: String) throws {
    let rows = try store.defaultUser.tree().outline().rows(in: 0...)
    try sandbox.connection().execute(script: damage)
    useDespiteDamage()
    let faults = try store.check()
    #expect(!faults.isEmpty)
    #expect(faults.allSatisfy { $0.isRepairable })
    try store.repair()
    #expect(try store.check() == [])
    #expect(try store.defaultUser.tree().outline().rows(in: 0...) == rows)
  }

  @Test func anAnalystsOwnAdditionsAreNoFault() throws {
    try sandbox.connection().execute(
      script: "CREATE INDEX by_name ON node (name); CREATE TABLE note (text); ANALYZE")
    #expect(try store.check() == [])
  }

  @Test(arguments: [
    "DELETE FROM node WHERE id = 'F'",
    "DELETE FROM profile",
    "DROP TABLE token",
    "ALTER TABLE node DROP COLUMN page",
    "UPDATE profile SET expansion = 'sometimes'",
    "UPDATE node SET data = '{' WHERE id = 'F'",
    "UPDATE node SET parent = (SELECT key FROM node WHERE id = 'g') WHERE id = 'F'",
    "UPDATE node SET position = 0 WHERE id = 'C'",
  ])
  func aDamagedTreeIsFound(damage: String) throws {
    try sandbox.connection().execute(script: damage)
    useDespiteDamage()
    #expect(try store.check().contains { !$0.isRepairable })
  }
}
