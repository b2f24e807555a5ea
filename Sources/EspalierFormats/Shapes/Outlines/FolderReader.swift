import Espalier
import EspalierSystem

/// Makes a node of a folder and of all that is in it. It follows no link, and opens no file.
///
/// It holds one folder open at a time and climbs back by `..`, so no limit on open files or on the
/// length of a path bounds the depth.
final class FolderReader {
  private struct Identity: Hashable {
    let device: dev_t
    let inode: ino_t

    init(_ status: stat) {
      device = status.st_dev
      inode = status.st_ino
    }
  }

  private struct Folder {
    let identity: Identity
    let node: Int
    /// The entries still to be read, last first, each ending in a zero byte.
    var names: [[CChar]]
  }

  private static let openFlags: Int32 = O_RDONLY | O_DIRECTORY | O_CLOEXEC

  private let collector: NodeCollector
  private var descriptor: Int32
  private var path: [Folder] = []
  private var ancestors: Set<Identity> = []
  /// The files with several names whose size has been given.
  private var sizedFiles: Set<Identity> = []
  private var furtherNames: Int = 0
  private var object: DataObject = DataObject()
  private var unreadable: Int = 0
  private var respelled: Int = 0

  static func isFolder(_ path: String) -> Bool {
    var status = stat()
    return stat(path, &status) == 0 && status.st_mode & S_IFMT == S_IFDIR
  }

  static func read(_ root: String, into collector: NodeCollector) throws {
    guard let resolved = realpath(root, nil) else { throw InputFile.failure() }
    defer { free(resolved) }
    let name = String(cString: resolved).split(separator: "/").last.map(String.init) ?? "/"
    collector.records.unit = "entry"
    collector.note("a folder")
    try FolderReader(descriptor: open(resolved, openFlags), collector: collector).read(name: name)
  }

  private init(descriptor: Int32, collector: NodeCollector) {
    self.descriptor = descriptor
    self.collector = collector
  }

  deinit {
    if descriptor >= 0 { close(descriptor) }
  }

  private func read(name: String) throws {
    var status = stat()
    guard descriptor >= 0, fstat(descriptor, &status) == 0,
      let names = Self.list(descriptor)
    else { throw InputFile.failure() }
    enter(status, node: try add(name, status: status, link: nil), names: names)
    while !path.isEmpty {
      if let entry = path[path.count - 1].names.popLast() {
        try read(entry: entry)
        try collector.progress.step(0)
      } else {
        try leave()
      }
    }
    collector.note(respelled, "name", "had bytes that are not UTF-8, which became U+FFFD")
    collector.note(furtherNames, "hard link", "to a file that is counted under an earlier name")
    collector.note(unreadable, "folder", "could not be listed, and became lazy")
  }

  private func read(entry: [CChar]) throws {
    let name = String(
      decoding: entry.dropLast().map { UInt8(truncatingIfNeeded: $0) }, as: UTF8.self)
    if !name.utf8.elementsEqual(entry.dropLast().map { UInt8(truncatingIfNeeded: $0) }) {
      respelled += 1
    }
    var status = stat()
    guard fstatat(descriptor, entry, &status, AT_SYMLINK_NOFOLLOW) == 0 else {
      // It has gone since the listing.
      if errno == ENOENT { return }
      return try EspalierError.locating(quoted(name)) { throw InputFile.failure() }
    }
    // A folder that is mounted inside itself is not entered again.
    guard status.st_mode & S_IFMT == S_IFDIR, !ancestors.contains(Identity(status)) else {
      _ = try add(
        name, status: status, link: status.st_mode & S_IFMT == S_IFLNK ? target(of: entry) : nil)
      return
    }
    let inner = openat(descriptor, entry, Self.openFlags | O_NOFOLLOW)
    guard inner >= 0, let names = Self.list(inner) else {
      if inner >= 0 { close(inner) }
      unreadable += 1
      _ = try add(name, status: status, link: nil, traits: .lazy)
      return
    }
    close(descriptor)
    descriptor = inner
    enter(status, node: try add(name, status: status, link: nil), names: names)
  }

  private func enter(_ status: stat, node: Int, names: [[CChar]]) {
    path.append(Folder(identity: Identity(status), node: node, names: names))
    ancestors.insert(Identity(status))
  }

  private func leave() throws {
    ancestors.remove(path.removeLast().identity)
    guard let parent = path.last else { return }
    let outer = openat(descriptor, "..", Self.openFlags)
    close(descriptor)
    descriptor = outer
    var status = stat()
    guard outer >= 0, fstat(outer, &status) == 0, Identity(status) == parent.identity else {
      throw EspalierError(.storage, "a folder in it moved while it was being read; try again")
    }
  }

  private func add(_ name: String, status: stat, link: String?, traits: SourceTraits = []) throws
    -> Int
  {
    let kinds = [S_IFDIR: "folder", S_IFREG: "file", S_IFLNK: "link"]
    object.removeAll()
    (kinds[status.st_mode & S_IFMT] ?? "other").withBytes { object.add("type", text: $0) }
    link?.withBytes { object.add("target", text: $0) }
    if status.st_mode & S_IFMT == S_IFREG {
      // A file has its size under its first name alone, so that a sum counts it once.
      let isFirstName = status.st_nlink < 2 || sizedFiles.insert(Identity(status)).inserted
      if !isFirstName { furtherNames += 1 }
      let key: StaticString = isFirstName ? "size" : "linkedSize"
      object.begin(key.bytes)
      object.json.append(Int(status.st_size))
    }
    let data = object.finish()
    return try name.withBytes {
      try collector.draft.add(
        Draft.Content(name: $0, data: data, traits: traits, line: collector.draft.count + 1),
        under: path.last?.node ?? Draft.top)
    }
  }

  private func target(of link: [CChar]) -> String? {
    var target = [UInt8](repeating: 0, count: Int(PATH_MAX))
    let count = readlinkat(descriptor, link, &target, target.count)
    return count < 0 ? nil : String(decoding: target.prefix(count), as: UTF8.self)
  }

  /// A folder's names in falling order of their bytes, which is the same on every device. It is nil, with
  /// `errno` set, if the folder can't be both listed and entered.
  private static func list(_ descriptor: Int32) -> [[CChar]]? {
    let own = openat(descriptor, ".", openFlags)
    guard own >= 0 else { return nil }
    guard let folder = fdopendir(own) else {
      close(own)
      return nil
    }
    defer { closedir(folder) }
    var names: [[CChar]] = []
    errno = 0
    while let entry = readdir(folder) {
      let name = (UnsafeRawPointer(entry) + nameOffset).assumingMemoryBound(to: CChar.self)
      if strcmp(name, ".") != 0, strcmp(name, "..") != 0 {
        names.append(Array(UnsafeBufferPointer(start: name, count: strlen(name) + 1)))
      }
      errno = 0
    }
    return errno == 0 ? names.sorted { strcmp($0, $1) > 0 } : nil
  }

  /// Where an entry's name starts. An entry may be shorter than its type, so the field is not copied whole.
  private static let nameOffset: Int = MemoryLayout<dirent>.offset(of: \.d_name) ?? 0
}
