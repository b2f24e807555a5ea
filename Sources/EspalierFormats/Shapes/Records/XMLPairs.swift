import Espalier

/// Finds the elements that stand for a field by its key and value, as `<attribute name="title" value="Fig"/>` does.
///
/// Such an element may as well be a record. So its tag counts only if most of the elements that hold it get
/// their names in this way.
struct XMLPairs {
  private static let keyAttributes: [StaticString] = ["name", "key", "k"]
  private static let valueAttributes: [StaticString] = ["value", "v"]

  private let xml: XMLElements
  /// By element, the number of its key among the document's names.
  private var keys: [Int: Int] = [:]

  /// It adds the keys to the document's names. `isName` says whether a key names its record.
  init(_ xml: XMLElements, isName: (Bytes) -> Bool) throws {
    self.xml = xml
    let tags = namingTags(isName: isName)
    for index in xml.elements.indices where tags.contains(xml.elements[index].tag) {
      if let key = parts(of: index)?.key { keys[index] = try xml.names.add(key).number }
    }
  }

  func field(at index: Int) -> (name: Int, value: Bytes)? {
    guard let key = keys[index], let value = parts(of: index)?.value else { return nil }
    return (key, value)
  }

  /// Whether it is a pair, or TreeML's list of their keys.
  func isNoRecord(_ index: Int) -> Bool {
    !keys.isEmpty && (keys[index] != nil || xml.tag(of: index).equals("declarations"))
  }

  private func namingTags(isName: (Bytes) -> Bool) -> Set<Int> {
    let isNaming = (0..<xml.names.count).map { isName(xml.names[$0]) }
    var margins: [Int: Int] = [:]
    for holder in xml.elements.indices.dropFirst() where xml.holdsElements(holder) {
      let children = xml.children(of: holder)
      let needsNoName =
        xml.isPlural(holder) || xml.attributes(of: holder).contains { isNaming[$0.name] }
        || children.contains { isNaming[xml.elements[$0].tag] }
      var givesName: [Int: Bool] = [:]
      for child in children {
        guard let key = parts(of: child)?.key else { continue }
        let tag = xml.elements[child].tag
        givesName[tag] = givesName[tag] == true || !needsNoName && isName(key)
      }
      for (tag, gives) in givesName { margins[tag, default: 0] += gives ? 1 : -1 }
    }
    return Set(margins.filter { $0.value > 0 }.keys)
  }

  private func parts(of index: Int) -> (key: Bytes, value: Bytes)? {
    guard !xml.holdsElements(index), let key = attribute(Self.keyAttributes, of: index)
    else { return nil }
    let text = xml.text(of: index)
    return (attribute(Self.valueAttributes, of: index) ?? (text.isEmpty ? nil : text)).map {
      (key, $0)
    }
  }

  private func attribute(_ names: [StaticString], of index: Int) -> Bytes? {
    xml.attributes(of: index).first { attribute in
      names.contains { xml.names[attribute.name].equals($0) }
    }?.value
  }
}
