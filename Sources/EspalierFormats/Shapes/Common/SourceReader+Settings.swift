import Espalier

// A reader's properties as text, for a command line, for a remedy, and for a tree to remember.
extension SourceReader {
  package struct Setting {
    package let option: Remedy.Option
    /// Its name on a command line and in a store.
    package let name: String
    /// Its values, which are none for a switch that is on. It is nil for what is not set.
    let get: (SourceReader) -> [String]?
    let set: (inout SourceReader, [String]) -> Void
  }

  /// Every setting, in the order in which they are written.
  package static var settings: [Setting] {
    [
      choice(.format, "format", \.format) { name in
        SourceFormat.allCases.first { $0.description == name }
      },
      text(.encoding, "encoding", \.encoding), text(.sheetName, "sheet", \.sheetName),
      choice(.headerLine, "header", \.headerLine) { Int($0) },
      choice(.firstLine, "from-line", \.firstLine) { Int($0) },
      text(.wrapperKey, "at", \.wrapperKey), list(.recordTags, "records", \.recordTags),
      text(.fieldTag, "fields", \.fieldTag), text(.idColumn, "id", \.idColumn),
      text(.parentColumn, "parent", \.parentColumn), text(.pathColumn, "path", \.pathColumn),
      text(.separator, "separator", \.separator), list(.levelColumns, "levels", \.levelColumns),
      text(.levelNumberColumn, "level-numbers", \.levelNumberColumn),
      text(.indentedColumn, "indented", \.indentedColumn),
      choice(.groupParents, "grouped", \.groupParents, GroupSide.init),
      text(.codeColumn, "codes", \.codeColumn),
      text(.codeParts, "code-parts", \.codeParts), text(.leftColumn, "left", \.leftColumn),
      text(.rightColumn, "right", \.rightColumn), flag(.isFlat, "flat", \.isFlat),
      list(.childrenKeys, "children", \.childrenKeys), text(.nameColumn, "name", \.nameColumn),
      flag(.hasNoHeader, "no-header", \.hasNoHeader), flag(.ignoresIDs, "path-ids", \.ignoresIDs),
      flag(.usesHeadings, "headings", \.usesHeadings),
      flag(.ignoresHeadings, "no-headings", \.ignoresHeadings),
      Setting(option: .orphans, name: "orphans") {
        $0.orphans == .refuse ? nil : [$0.orphans.name]
      } set: {
        $0.orphans = $1 == [OrphanPolicy.adopt.name] ? .adopt : .addParents
      },
      choice(.totals, "totals", \.totals, TotalsPolicy.init),
      choice(.repeats, "repeats", \.repeats, RepeatsPolicy.init),
    ]
  }

  /// The settings that are set, with their values.
  package var given: [(setting: Setting, values: [String])] {
    Self.settings.compactMap { setting in setting.get(self).map { (setting, $0) } }
  }

  package func setting(_ option: Remedy.Option, to values: [String] = []) -> SourceReader {
    var reader = self
    Self.settings.first { $0.option == option }?.set(&reader, values)
    return reader
  }

  /// The readers that a remedy leads to. There are none if it leaves a value open, or changes nothing.
  func applying(_ remedy: Remedy) -> [SourceReader] {
    let readers: [SourceReader] =
      switch remedy {
      case .adoptOrphans: [setting(.orphans, to: [OrphanPolicy.adopt.name])]
      case .addParents: [setting(.orphans, to: [OrphanPolicy.addParents.name])]
      case .set(let option, let values): [setting(option, to: values)]
      case .choose(let option, let values): values.map { setting(option, to: [$0]) }
      default: []
      }
    return readers.filter { $0.memory != memory && (try? $0.checkOptions()) != nil }
  }

  /// The settings as a JSON object of lists.
  var memory: String {
    var object = DataObject()
    for (setting, values) in given {
      setting.name.withBytes { object.begin($0) }
      object.json.append("[")
      for (index, value) in values.enumerated() {
        if index > 0 { object.json.append(",") }
        object.json.append(jsonString: value)
      }
      object.json.append("]")
    }
    return object.finish().text
  }

  /// This reader, with what a ``memory`` says wherever it says nothing itself.
  func recalling(_ memory: String, without skipped: Set<Remedy.Option> = []) throws -> SourceReader
  {
    try memory.withBytes { text in
      let members = try JSONMembers(text)
      var reader = self
      for setting in Self.settings
      where setting.get(self) == nil && members.has(setting.name)
        && !skipped.contains(setting.option)
      {
        setting.set(&reader, try members.strings(setting.name))
      }
      return reader
    }
  }

  private static func text(
    _ option: Remedy.Option, _ name: String, _ field: WritableKeyPath<Self, String?>
  ) -> Setting {
    choice(option, name, field) { $0 }
  }

  private static func choice<Value>(
    _ option: Remedy.Option, _ name: String, _ field: WritableKeyPath<Self, Value?>,
    _ parse: @escaping (String) -> Value?
  ) -> Setting {
    Setting(option: option, name: name) {
      $0[keyPath: field].map { ["\($0)"] }
    } set: { reader, values in
      if let value = values.first.flatMap(parse) { reader[keyPath: field] = value }
    }
  }

  private static func list(
    _ option: Remedy.Option, _ name: String, _ field: WritableKeyPath<Self, [String]?>
  ) -> Setting {
    Setting(option: option, name: name) {
      $0[keyPath: field]
    } set: {
      $0[keyPath: field] = $1
    }
  }

  private static func flag(
    _ option: Remedy.Option, _ name: String, _ field: WritableKeyPath<Self, Bool>
  ) -> Setting {
    Setting(option: option, name: name) {
      $0[keyPath: field] ? [] : nil
    } set: { reader, _ in
      reader[keyPath: field] = true
    }
  }
}
