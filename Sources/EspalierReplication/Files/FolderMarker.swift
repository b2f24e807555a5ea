import EspalierBase

/// The file that makes a folder a sync folder. Its name has the format, a random id, and a check of the key.
struct FolderMarker {
  private static let format: Int = 1
  private static let plain: String = "plain"
  static let contents: String =
    "Espalier syncs through this folder. Don't edit, add or remove its files.\n"

  let id: String
  private let format: Int
  private let check: String

  var text: String { "espalier-\(format)-\(id)-\(check)" }

  init(for coder: FileCoder) {
    format = Self.format
    id = String(SyncFormat.makeSecret().prefix(16))
    check = Self.check(of: coder)
  }

  init?(_ name: String) {
    let parts = FileName.parts(of: name)
    guard parts.count >= 4, parts[0] == "espalier", let format = Int(parts[1]),
      parts[2].isHex(digits: 16)
    else { return nil }
    self.format = format
    id = parts[2]
    check = parts[3]
  }

  /// Refuses a folder whose markers are of a later format, or not all for this key.
  static func require(_ markers: [FolderMarker], suit coder: FileCoder, in folder: String) throws {
    guard markers.allSatisfy({ $0.format == format }) else {
      throw EspalierError(
        .newerFormat, "a later release of Espalier has made the folder \(folder); upgrade this one")
    }
    let checks = Set(markers.map(\.check))
    guard checks.count <= 1 else {
      throw EspalierError(
        .unauthorized,
        "two devices have each made the folder \(folder), and not with the same key; delete all its files, make it again on one of them, and then sync each"
      )
    }
    guard let found = checks.first, found != check(of: coder) else { return }
    throw
      if coder.seal == nil
    {
      EspalierError(.unauthorized, "the folder \(folder) is encrypted", remedies: [.giveKey])
    } else if found == plain {
      EspalierError(
        .unauthorized,
        "a key was given or is in the environment, but the folder \(folder) is not encrypted; leave the key out, or make a new folder with one"
      )
    } else {
      EspalierError(
        .unauthorized, "that is the wrong key for the folder \(folder)", remedies: [.giveKey])
    }
  }

  private static func check(of coder: FileCoder) -> String {
    coder.seal == nil ? plain : coder.tag("key")
  }
}
