import EspalierBase

/// What a folder keeps of a tree beside its base and its log.
struct TreeHead: Sendable {
  let name: String
  let instance: String
  let manifest: BaseManifest

  var packed: [UInt8] {
    var packer = Packer()
    for text in [name, instance, manifest.origin] { packer.add(text: text) }
    for end in manifest.ends { packer.add(count: end) }
    return packer.bytes
  }
}

extension TreeHead {
  init(_ body: [UInt8]) throws {
    self = try body.withUnsafeBufferPointer { bytes in
      var reader = Unpacker(bytes)
      let texts = try (0..<3).map { _ in try reader.text() }
      var ends: [Int] = []
      while !reader.isAtEnd { ends.append(try reader.count(upTo: NodeKey.lastRank)) }
      return TreeHead(
        name: texts[0], instance: texts[1], manifest: BaseManifest(origin: texts[2], ends: ends))
    }
    try Limits.checkIdentifier("the tree's name", bytes: name.utf8.count)
    try SyncFormat.check(instance: instance)
    try manifest.check()
  }
}
