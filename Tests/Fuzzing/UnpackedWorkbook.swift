import Espalier
import EspalierFormats
import EspalierSystem

/// Stands in for libzip, with a sheet, its shared strings and its styles.
final class UnpackedWorkbook: SyntaxLibraries, Archive {
  private let files: [String: [UInt8]]

  init(parts: [[UInt8]]) {
    func links(_ types: String...) -> String {
      "<r>" + types.map { #"<l Id="\#($0)" Type="/\#($0)" Target="\#($0).xml"/>"# }.joined()
        + "</r>"
    }
    let fixed = [
      "_rels/.rels": links("officeDocument"),
      "_rels/officeDocument.xml.rels": links("worksheet", "sharedStrings", "styles"),
      "officeDocument.xml": #"<sheet id="worksheet"/>"#,
    ]
    files = fixed.mapValues { Array($0.utf8) }
      .merging(zip(["worksheet.xml", "sharedStrings.xml", "styles.xml"], parts)) { $1 }
  }

  func archive(zip bytes: Bytes) -> any Archive { self }
  func unpacking(gzip bytes: Bytes) -> InputFile.Fill { fatalError("a workbook is not gzip") }
  func newSheet(at path: String) throws -> any NewSheet { throw CancellationError() }

  func parse(yaml text: Bytes, into document: Document, step: (Double) throws -> Void) {
    fatalError("a workbook is not YAML")
  }

  func file(named name: String) -> (size: Int, fill: InputFile.Fill)? {
    guard let file = files[name] else { return nil }
    var start = 0
    func fill(_ target: UnsafeMutablePointer<UInt8>, room: Int) -> Int {
      let count = min(room, file.count - start)
      for offset in 0..<count { target[offset] = file[start + offset] }
      start += count
      return count
    }
    return (file.count, fill)
  }
}
