import Espalier
import EspalierFormats
import EspalierSystem

/// What it takes to reach a remote's hub. It lies outside the store, so that no copy or backup of that has the token.
///
/// Its file has the token on the first line, `allow-http` or nothing on the second, and then any certificates.
package struct Credentials {
  private static let plainHTTP: String = "allow-http"

  package var token: String
  package var allowsPlainHTTP: Bool = false
  package var certificateAuthorities: String?

  package init(token: String) {
    self.token = token
  }

  /// Reads those of a remote, if this account has any.
  package init?(of remote: Remote) throws {
    guard let folder = Self.folder, case let path = Self.path(of: remote, in: folder),
      access(path, F_OK) == 0
    else { return nil }
    let lines = try UnicodeInput.text(path: path, limit: .certificates)
      .split(separator: "\n", maxSplits: 2, omittingEmptySubsequences: false).map(String.init)
    token = lines[0]
    allowsPlainHTTP = lines.dropFirst().first == Self.plainHTTP
    certificateAuthorities = lines.dropFirst(2).first { !$0.isEmpty }
  }

  /// Saves them where only this account can read them. The file appears whole or not at all.
  package func save(for remote: Remote) throws {
    guard let folder = Self.folder else {
      throw Failure("there is no place to save the token; set $XDG_CONFIG_HOME or $HOME")
    }
    for end in folder.indices.dropFirst() where folder[end] == "/" {
      let parent = String(folder[..<end])
      try Self.require(mkdir(parent, 0o700) == 0 || access(parent, F_OK) == 0, "make", parent)
    }
    let path = Self.path(of: remote, in: folder)
    let draft = "\(path).\(getpid())"
    let descriptor = open(draft, O_WRONLY | O_CREAT | O_TRUNC | O_NOFOLLOW | O_CLOEXEC, 0o600)
    try Self.require(descriptor >= 0, "write", draft)
    defer {
      close(descriptor)
      unlink(draft)
    }
    let text = "\(token)\n\(allowsPlainHTTP ? Self.plainHTTP : "")\n\(certificateAuthorities ?? "")"
    errno = text.withBytes { Terminal.write($0, to: descriptor) }
    try Self.require(
      errno == 0 && fsync(descriptor) == 0 && rename(draft, path) == 0, "write", path)
  }

  package static func remove(of remote: Remote) throws {
    guard let path = folder.map({ path(of: remote, in: $0) }) else { return }
    try require(unlink(path) == 0 || errno == ENOENT, "remove", path)
  }

  /// The folder of the files, with a last slash. The XDG specification has a relative path ignored.
  private static var folder: String? {
    let base = ThisProcess.environment("XDG_CONFIG_HOME").flatMap { $0.hasPrefix("/") ? $0 : nil }
    return (base ?? ThisProcess.environment("HOME").map { $0 + "/.config" }).map {
      $0 + "/espalier/tokens/"
    }
  }

  /// The name covers the address, so a store whose remote somebody has redirected finds no token to send there.
  private static func path(of remote: Remote, in folder: String) -> String {
    folder + SHA256.hex(of: "\(remote.salt)\n\(remote.address)")
  }

  private static func require(_ succeeded: Bool, _ verb: String, _ path: String) throws {
    guard !succeeded else { return }
    throw Failure("cannot \(verb) \(path): \(String(cString: strerror(errno)))")
  }
}
