import Espalier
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
  func parse(yaml text: Bytes, into document: Document, step: (Double) throws -> Void) {
    fatalError("a workbook is not YAML")
  }

  func file(named name: String) -> (size: Int, fill: InputFile.Fill)? {
    guard var rest = files[name]?[...] else { return nil }
    return (
      rest.count,
      { target, room in
        let count = UnsafeMutableBufferPointer(start: target, count: room).update(
          fromContentsOf: rest.prefix(room))
        rest = rest.dropFirst(count)
        return count
      }
    )
  }
}
