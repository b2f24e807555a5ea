import EspalierBase

/// A folder's files as one list has shown them, with what has been written and deleted through the view since.
final class FolderView {
  /// What systems leave in any folder, beside hidden files.
  private static let litter: Set<String> = ["desktop.ini", "thumbs.db", "icon\r"]

  let place: FolderPlace
  /// The id in its marker. Of several, it is the least.
  let id: String
  /// For each stream, its files with all their copies.
  private var streams: [String: [FileName: [FolderFile]]] = [:]

  /// Lists a folder. It refuses one that is no sync folder, or has another key.
  ///
  /// - Parameter user: Whose file stands in for a marker that is lost, since its name proves the key too.
  init(of place: FolderPlace, for user: String?) async throws {
    self.place = place
    var markers: [FolderMarker] = []
    var misfits: [String: String] = [:]
    for file in try await place.reach({ try await $0.list() }) where !file.name.hasPrefix(".") {
      if let name = FileName(file.name) {
        streams[name.stream, default: [:]][name, default: []].append(file)
      } else if let marker = FolderMarker(file.name) {
        markers.append(marker)
      } else if !Self.litter.contains(file.name.lowercased()) {
        misfits[file.name] = "is not one of Espalier's"
      }
    }
    try FolderMarker.require(markers, suit: place.coder, in: place.storage.name)
    id = markers.map(\.id).min() ?? ""
    if markers.isEmpty {
      guard let user, !files(.user, in: stream(ofUser: user)).isEmpty else {
        throw EspalierError(
          .unreachable, "\(place.storage.name) is no sync folder, or its files have yet to arrive",
          remedies: [.createFolder])
      }
      _ = try await place.mark()
    }
    for (name, copies) in streams.values.joined() where !isWhole(name) {
      misfits[copies[0].name] = "has \(copies[0].size) bytes, and should have \(name.size)"
    }
    place.memory.withLock {
      $0.misfits = misfits
      $0.forgetAll(but: isWhole)
    }
  }

  var streamNames: [String] { streams.keys.sorted() }

  func stream(ofUser user: String) -> String { place.coder.tag("user", user) }

  /// All files of a stream, whole or not.
  func files(in stream: String) -> [FileName] { streams[stream]?.keys.sorted() ?? [] }

  /// The files of one kind that have their full size.
  func files(_ kind: FileName.Kind, in stream: String) -> [FileName] {
    streams[stream]?.keys.filter { $0.kind == kind && isWhole($0) }.sorted() ?? []
  }

  /// Whether a file has the wrong size here, or has reached somebody damaged.
  func isDoubted(_ name: FileName) -> Bool {
    !isWhole(name) || streams[name.stream]?[complaint(about: name)] != nil
  }

  /// Reads and parses a file, or notes why it can't and returns nil.
  func read<Value>(_ name: FileName, _ parse: ([UInt8]) throws -> Value) async throws -> Value? {
    var problem = "has yet to arrive"
    var isDamaged = false
    for copy in streams[name.stream]?[name] ?? [] where copy.size == name.size {
      do {
        var body = place.memory.withLock { $0.bodies[name] }
        if body == nil {
          guard let bytes = try await place.storage.get(copy.name) else { continue }
          body = try place.coder.decode(bytes, named: name)
        }
        guard let body else {
          isDamaged = true
          continue
        }
        let value = try parse(body)
        place.memory.withLock {
          $0.keep(body, of: name)
          $0.unreadable[name] = nil
        }
        return value
      } catch {
        try Task.checkCancellation()
        problem = "can't be read: \(error)"
      }
    }
    place.memory.withLock { [problem, isDamaged] in
      $0.unreadable[name] = isDamaged ? "is damaged" : problem
      $0.failures[name.stream, default: 0] += 1
    }
    // Whoever has its contents then writes them again.
    if isDamaged, !isDoubted(name) { try await put([], as: complaint(about: name)) }
    return nil
  }

  /// Writes a file, unless that very one is there, and returns its name.
  @discardableResult
  func write(_ body: [UInt8], kind: FileName.Kind, number: Int = 0, in stream: String) async throws
    -> FileName
  {
    var file = try place.coder.encode(body, stream: stream, kind: kind, number: number, salt: 0)
    if streams[stream]?[complaint(about: file.name)] != nil {
      // A service would see no change under the same name, and leave the damaged copy where it is.
      file = try place.coder.encode(
        body, stream: stream, kind: kind, number: number, salt: .random(in: 1...UInt64.max))
    }
    if !isWhole(file.name) { try await put(file.bytes, as: file.name) }
    place.memory.withLock { $0.keep(body, of: file.name) }
    return file.name
  }

  /// Deletes all copies of a file. A complaint about it stays, so that its contents come back under another name.
  func remove(_ name: FileName) async throws {
    for copy in streams[name.stream]?[name] ?? [] {
      try await place.reach { try await $0.delete(copy.name) }
      place.memory.withLock { $0.hasWritten = true }
    }
    streams[name.stream]?[name] = nil
  }

  /// Writes a file in the place of those with its kind and number that are doubted.
  func replaceDoubted(in stream: String, by body: [UInt8], kind: FileName.Kind, number: Int = 0)
    async throws
  {
    try await write(body, kind: kind, number: number, in: stream)
    for name in files(in: stream)
    where name.kind == kind && name.number == number && isDoubted(name) { try await remove(name) }
    try await removeSettledComplaints(in: stream)
  }

  /// Deletes the complaints about files that have gone.
  func removeSettledComplaints(in stream: String) async throws {
    let open = Set(files(in: stream).filter { $0.kind != .complaint }.map(\.digest))
    for name in files(in: stream) where name.kind == .complaint && !open.contains(name.digest) {
      try await remove(name)
    }
  }

  private func put(_ bytes: [UInt8], as name: FileName) async throws {
    try await place.reach { try await $0.put(bytes, as: name.text) }
    place.memory.withLock { $0.hasWritten = true }
    let others = streams[name.stream]?[name]?.filter { $0.name != name.text } ?? []
    streams[name.stream, default: [:]][name] =
      [FolderFile(name: name.text, size: name.size)] + others
  }

  private func isWhole(_ name: FileName) -> Bool {
    streams[name.stream]?[name]?.contains { $0.size == name.size } == true
  }

  private func complaint(about name: FileName) -> FileName {
    FileName(stream: name.stream, kind: .complaint, number: 0, digest: name.digest, size: 0)
  }
}
