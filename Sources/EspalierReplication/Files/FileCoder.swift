import EspalierBase

/// Turns contents into files that are named after them, sealed or not, and checks those on the way back.
struct FileCoder: Sendable {
  let seal: (any FolderSeal)?

  /// 16 hexadecimal digits that stand for some words.
  func tag(_ words: String...) -> String {
    var packer = Packer()
    for word in ["tag"] + words { packer.add(text: word) }
    return String(hexOf: digest(of: packer.bytes).prefix(8))
  }

  /// Makes a file. A salt other than 0 gives the same body another name.
  func encode(_ body: [UInt8], stream: String, kind: FileName.Kind, number: Int, salt: UInt64)
    throws -> (
      name: FileName, bytes: [UInt8]
    )
  {
    var packer = Packer(capacity: body.count + 40)
    packer.add(
      text: FileName(stream: stream, kind: kind, number: number, digest: "", size: 0).subject)
    packer.add(number: salt)
    packer.add(raw: body)
    let digest = digest(of: packer.bytes)
    var name = FileName(
      stream: stream, kind: kind, number: number, digest: String(hexOf: digest.prefix(16)), size: 0)
    let bytes =
      try seal?.seal(packer.bytes, nonce: Array(digest.suffix(12)), label: name.label)
      ?? packer.bytes
    name.size = bytes.count
    return (name, bytes)
  }

  /// A file's body, or nil if the bytes are not those of its name.
  func decode(_ bytes: [UInt8], named name: FileName) throws -> [UInt8]? {
    let contents =
      if let seal {
        seal.open(bytes, label: name.label)
      } else {
        String(hexOf: digest(of: bytes).prefix(16)) == name.digest ? bytes : nil
      }
    return try contents?.withUnsafeBufferPointer { contents in
      var reader = Unpacker(contents)
      guard try reader.text() == name.subject else { return nil }
      _ = try reader.number()
      return Array(contents[reader.offset...])
    }
  }

  private func digest(of bytes: [UInt8]) -> [UInt8] {
    seal?.digest(of: bytes)
      ?? bytes.withUnsafeBufferPointer(SHA256.words(of:)).flatMap {
        withUnsafeBytes(of: $0.bigEndian, Array.init)
      }
  }
}
