import Espalier

extension Amount {
  /// The most characters that `sizeText` has below a thousand exbibytes.
  static let sizeWidth: Int = 11

  /// A number of bytes as people read it, such as `512 B` or `4.9 KiB`.
  var sizeText: String {
    let units = ["KiB", "MiB", "GiB", "TiB", "PiB", "EiB"]
    var size = abs(approximation)
    guard size >= 1_024 else { return "\(self) B" }
    for unit in units {
      size /= 1_024
      let tenths = (size * 10).rounded()
      guard tenths < 10_240 else { continue }
      return "\(approximation < 0 ? "-" : "")\(Int(tenths) / 10).\(Int(tenths) % 10) \(unit)"
    }
    return "\(self) B"
  }
}
