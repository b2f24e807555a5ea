import EspalierBase
import EspalierHubCore
import EspalierReplication

/// One owner's trees in `MemoryHubStorage`.
final class MemoryTrees: OwnedTrees {
  struct Tree {
    let key = Int64.random(in: 1...Int64.max)
    let name: String
    let base: BaseManifest
    var isWhole = false
    var chunks: [Int: String] = [:]
    var entries: [(sequence: Int64, change: TreeChange)] = []
    var roles: [NodeID: TreeRole] = [:]
  }

  var all: [Tree]
  let run: Int64

  init(_ trees: [Tree]?, run: Int64) {
    (all, self.run) = (trees ?? [], run)
  }

  func tree(named name: String) -> (any HubTree)? {
    trees().first { NodeID($0.name) == NodeID(name) }
  }

  func trees() -> [any HubTree] { all.filter(\.isWhole).sorted { $0.name < $1.name }.map(handle) }

  func uploads() -> [any HubTree] { all.filter { !$0.isWhole }.map(handle) }

  func beginUpload(named name: String, base: BaseManifest) -> any HubTree {
    all.append(Tree(name: name, base: base))
    return handle(all[all.count - 1])
  }

  func complete(_ upload: any HubTree) {
    let (key, name) = (upload.key, NodeID(upload.name))
    all.removeAll { $0.key != key && NodeID($0.name) == name }
    self[key].isWhole = true
  }

  func remove(_ tree: any HubTree) { all.removeAll { $0.key == tree.key } }

  fileprivate subscript(key: Int64) -> Tree {
    get { all.filter { $0.key == key }[0] }
    set { all = all.map { $0.key == key ? newValue : $0 } }
  }

  private func handle(_ tree: Tree) -> any HubTree { MemoryTree(owned: self, key: tree.key) }
}

private struct MemoryTree: HubTree {
  let owned: MemoryTrees
  let key: Int64

  var name: String { owned[key].name }
  var origin: String { manifest().origin }
  var bytes: Int { owned[key].entries.reduce(manifest().bytes) { $0 + $1.change.bytes } }

  func manifest() -> BaseManifest { owned[key].base }
  func chunk(_ number: Int) -> String? { owned[key].chunks[number] }
  func missingChunk() -> Int? { manifest().hashes.indices.first { chunk($0) == nil } }

  func add(chunk text: String, number: Int) throws {
    try BaseManifest.check(
      chunk: text, hash: manifest().hashes.indices.contains(number) ? manifest().hashes[number] : ""
    )
    owned[key].chunks[number] = text
    guard owned[key].chunks.values.reduce(0, { $0 + $1.utf8.count }) <= manifest().bytes else {
      throw EspalierError(.invalidInput, "the base is larger than its manifest says")
    }
  }

  func roles() -> [TreeMember] {
    owned[key].roles.map { TreeMember(user: $0.key.text, role: $0.value) }.sorted {
      $0.user < $1.user
    }
  }

  func role(of user: String) -> TreeRole? { owned[key].roles[NodeID(user)] }
  func set(_ role: TreeRole?, of user: String) { owned[key].roles[NodeID(user)] = role }

  func lastSequence() -> Int64 { owned[key].entries.last?.sequence ?? 0 }
  func cursor(at sequence: Int64) -> Cursor {
    Cursor(run: sequence == 0 ? 0 : owned.run, sequence: sequence)
  }

  func scan(after start: Int64, while body: (Int64, TreeChange) throws -> Bool) throws {
    for (sequence, change) in owned[key].entries where sequence > start {
      guard try body(sequence, change) else { return }
    }
  }

  func merge(_ changes: [TreeChange]) {
    for change in changes {
      let (entries, next) = (owned[key].entries, lastSequence() + 1)
      let old = entries.first { $0.change.node == change.node && $0.change.slot == change.slot }
      guard old.map({ change.beats($0.change) }) ?? true else { continue }
      owned[key].entries = entries.filter { $0.sequence != old?.sequence } + [(next, change)]
    }
  }
}
