import Espalier

/// The elements of some XML that are fields, such as `<field name="title">Fig</field>`, and not records.
struct FieldElements {
  private static let usualTags: [StaticString] = [
    "field", "attribute", "attr", "property", "prop", "column", "param", "data", "value",
  ]
  private static let treeMLTags: [StaticString] = [
    "branch", "leaf", "declarations", "attributeDecl",
  ]

  /// The field that each element stands for. Its name is a number among the document's names.
  private(set) var fields: [Int: (name: Int, value: Bytes)] = [:]

  /// Finds the fields that have a tag, and adds their names to the document's.
  init(_ xml: XMLElements, tag: String) throws {
    let ids = Interner()
    for index in xml.elements.indices {
      _ = try xml.attribute("id", of: index).map { try ids.add($0) }
    }
    var found: [(index: Int, name: Bytes, value: Bytes)] = []
    for index in xml.elements.indices.dropFirst() where xml.tag(of: index).elementsEqual(tag.utf8) {
      guard let name = xml.attribute("name", of: index) ?? xml.attribute("key", of: index) else {
        continue
      }
      // A reference may have its module's name before the id.
      let reference = xml.attribute("ref", of: index).map { whole in
        let last = whole.part(from: whole.firstIndex(of: UInt8(ascii: ".")).map { $0 + 1 } ?? 0)
        return ids.number(of: whole) == nil && ids.number(of: last) != nil ? last : whole
      }
      let other = xml.attributes(of: index).first { !xml.names[$0.name].equals("name") }?.value
      let text = xml.text(of: index)
      found.append(
        (
          index, name,
          xml.attribute("value", of: index) ?? reference ?? (text.isEmpty ? other ?? text : text)
        ))
    }
    guard !found.isEmpty else {
      throw EspalierError(.invalidInput, "no element \(quoted(tag)) in it has a name")
    }
    for field in found { fields[field.index] = (try xml.names.add(field.name).number, field.value) }
  }

  /// Whether the document has TreeML's tags alone, in which `attribute` can only be a field.
  static func isTreeML(_ xml: XMLElements) -> Bool {
    let others = xml.elements.indices.dropFirst().lazy.filter {
      !treeMLTags.contains(where: xml.tag(of: $0).equals)
    }
    return xml.tag(of: 0).equals("tree") && !others.isEmpty
      && others.allSatisfy {
        xml.tag(of: $0).equals("attribute") && xml.attribute("value", of: $0) != nil
      }
  }

  /// The tag of the elements that may give their records' names, if there are any.
  static func likelyTag(in xml: XMLElements) -> String? {
    for parent in xml.elements.indices.prefix(10_000) {
      let children = xml.children(of: parent)
      let title = children.first { index in
        (xml.attribute("name", of: index) ?? xml.attribute("key", of: index))
          .map { FieldName($0.text).nameRank > 2 } == true
          && isLikelyField(index, among: children, in: parent, of: xml)
      }
      if let title { return xml.tag(of: title).text }
    }
    return nil
  }

  /// Whether an element has a usual tag in a record with no name of its own, or has a value as a field does.
  private static func isLikelyField(
    _ index: Int, among siblings: [Int], in parent: Int, of xml: XMLElements
  ) -> Bool {
    let hasUsualTag = usualTags.contains(where: xml.tag(of: index).equals)
    if hasUsualTag, xml.attribute("name", of: parent) == nil { return true }
    guard parent > 0, !xml.holdsElements(index), xml.elements[parent].tag != xml.elements[index].tag
    else { return false }
    return !xml.text(of: index).isEmpty
      || xml.attribute("value", of: index) != nil
        && siblings.prefix(20).allSatisfy { xml.elements[$0].tag == xml.elements[index].tag }
  }
}
