/// A flat set of files that a service carries between devices, such as a folder, a bucket or a WebDAV collection.
///
/// The service may be late, and may repeat, cut off or lose files. A storage only has to show a device its own puts
/// and deletions at once. Names have up to 80 lower-case letters, digits and hyphens, and a file has at most 8 MiB.
public protocol FolderStorage: Sendable {
  /// The name under which a store remembers how far it has come with it. It must not change from run to run.
  var name: String { get }

  /// All its files, in any order, with those that are yet to be downloaded.
  func list() async throws -> [FolderFile]

  /// A file's bytes, or nil if it is gone or yet to be downloaded. It is asked for again at the next sync.
  func get(_ name: String) async throws -> [UInt8]?

  /// Stores a file whole or not at all, in the place of any with that name.
  func put(_ bytes: [UInt8], as name: String) async throws

  /// Deletes a file. One that is gone already is no error.
  func delete(_ name: String) async throws
}

/// One file in a ``FolderStorage``.
public struct FolderFile: Hashable, Sendable {
  /// The most bytes in a file. A larger one is never read.
  package static let largest: Int = 8 << 20

  /// Its name.
  public let name: String
  /// How many bytes it has, or will have once it is downloaded.
  public let size: Int

  /// Describes a file.
  public init(name: String, size: Int) {
    self.name = name
    self.size = size
  }
}

/// What hides a folder's contents and names from its service. `FolderKey` of `EspalierEncryption` is one.
public protocol FolderSeal: Sendable {
  /// 32 bytes that stand for some others, and that only a holder of the key can work out.
  func digest(of bytes: [UInt8]) -> [UInt8]

  /// Encrypts a file's contents, so that they open only under that label. Equal input must give equal output.
  ///
  /// - Parameters:
  ///   - bytes: The contents.
  ///   - nonce: 12 bytes of their digest.
  ///   - label: The file's name, without its size.
  func seal(_ bytes: [UInt8], nonce: [UInt8], label: String) throws -> [UInt8]

  /// The contents of a sealed file, or nil if it is damaged or has another key or label.
  func open(_ bytes: [UInt8], label: String) -> [UInt8]?
}
