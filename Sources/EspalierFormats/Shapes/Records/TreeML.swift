import Espalier

/// The fields of a TreeML document, which are elements such as `<attribute name="title" value="Fig"/>`.
///
/// In other XML such an element may as well be a record, so a document must have TreeML's tags alone.
struct TreeML {
  private static let recordTags: [StaticString] = ["branch", "leaf"]
  private static let declaringTags: [StaticString] = ["declarations", "attributeDecl"]

  private let xml: XMLElements
  /// The field that each element stands for. Its name is a number among the document's names.
  private(set) var fields: [Int: (name: Int, value: Bytes)] = [:]

  /// Finds the fields and adds their names to the document's, or fails if the document is not TreeML.
  init?(_ xml: XMLElements) throws {
    self.xml = xml
    guard xml.tag(of: 0).equals("tree"), !xml.children(of: 0).contains(where: isField) else {
      return nil
    }
    var pairs: [(index: Int, name: Bytes, value: Bytes)] = []
    for index in xml.elements.indices.dropFirst()
    where !isRecord(index) && !Self.declaringTags.contains(where: xml.tag(of: index).equals) {
      guard isField(index), !xml.holdsElements(index), let name = attribute("name", of: index),
        let value = attribute("value", of: index)
      else { return nil }
      pairs.append((index, name, value))
    }
    guard !pairs.isEmpty else { return nil }
    for pair in pairs { fields[pair.index] = (try xml.names.add(pair.name).number, pair.value) }
  }

  func isRecord(_ index: Int) -> Bool { Self.recordTags.contains(where: xml.tag(of: index).equals) }

  private func isField(_ index: Int) -> Bool { xml.tag(of: index).equals("attribute") }

  private func attribute(_ name: StaticString, of index: Int) -> Bytes? {
    xml.attributes(of: index).first { xml.names[$0.name].equals(name) }?.value
  }
}
