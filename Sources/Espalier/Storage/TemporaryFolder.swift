import EspalierSystem

/// A folder for one store, which is removed with it.
final class TemporaryFolder: Sendable {
  private let path: String

  init() throws {
    let parent = TemporaryFile.folder
    var template = Array("\(parent)/espalier-XXXXXX".utf8CString)
    let made = template.withUnsafeMutableBufferPointer {
      $0.baseAddress.flatMap { mkdtemp($0) }.map { String(cString: $0) }
    }
    guard let made else {
      throw EspalierError(
        .storage, "cannot make a folder in \(parent): \(String(cString: strerror(errno)))")
    }
    path = made
  }

  deinit {
    for suffix in ["", "-wal", "-shm", "-journal"] { unlink(storePath + suffix) }
    rmdir(path)
  }

  var storePath: String { path + "/store.db" }
}
