import Espalier

/// Settles which format some text has: by its signature, or else by weighing the evidence.
struct FormatChooser {
  /// The least share of the lines that a reading must explain.
  private static let enough: Double = 0.5
  /// How close to the best a reading must be for the file's extension to choose it.
  private static let margin: Double = 0.15

  let text: Bytes
  let options: ShapeOptions
  /// The file's extension in lower case, or empty.
  let fileExtension: String
  /// Reads the text in a format, and gives a number that is equal for equal trees.
  let fingerprint: (SourceFormat) throws -> Int

  func format() throws -> SourceFormat {
    if let signed = try TextSignature.format(of: text, fileExtension: fileExtension) {
      return signed
    }
    try Lines.checkLengths(in: text)
    // Whatever its names look like, an export is a table.
    if BinarySignature.isExportedTable(text) { return .csv }
    let candidates = try Evidence(text: text, options: options, fileExtension: fileExtension)
      .candidates()
    guard let best = candidates.first, best.share >= Self.enough else {
      throw EspalierError(
        .invalidInput,
        candidates.isEmpty
          ? "found no table, paths, indentation or list in it"
          : "no reading explains enough of it: \(Self.list(candidates))",
        remedies: [Self.choice(among: candidates), .set(.separator), .readAsOutline])
    }
    let rivals = candidates.dropFirst().filter {
      $0.share >= max(best.share - Self.margin, Self.enough)
    }
    if best.fileExtensions.contains(fileExtension) { return best.format }
    if let named = rivals.first(where: { $0.fileExtensions.contains(fileExtension) }) {
      return differs(named, from: best) ? named.format : best.format
    }
    let tied = rivals.filter { $0.share == best.share && differs($0, from: best) }
    guard tied.isEmpty else {
      throw EspalierError(
        .invalidInput,
        "it can be read in several ways, which give different trees: \(Self.list([best] + tied))",
        remedies: [Self.choice(among: [best] + tied)])
    }
    return best.format
  }

  /// Whether a rival reading gives another tree than the best. One that fails is no rival, unless it is YAML,
  /// which may only lack its library or have a slip.
  private func differs(_ rival: Evidence.Candidate, from best: Evidence.Candidate) -> Bool {
    guard let tree = try? fingerprint(rival.format) else { return rival.format == .yaml }
    return tree != (try? fingerprint(best.format))
  }

  private static func choice(among candidates: [Evidence.Candidate]) -> Remedy {
    let formats: [SourceFormat] = candidates.flatMap {
      $0.format == .csv ? [.csv, .tsv] : [$0.format]
    }
    return .choose(.format, among: formats.map(\.description))
  }

  private static func list(_ candidates: [Evidence.Candidate]) -> String {
    candidates.map { "as \($0.title), which explains \(Int($0.share * 100))% of its lines" }
      .joined(separator: "; or ")
  }
}
