import Espalier

/// Words the libraries' remedies as flags and commands.
package enum Advice {
  /// What went wrong, and every way out.
  package static func message(for error: any Error) -> String {
    guard let error = error as? EspalierError, !error.remedies.isEmpty else { return "\(error)" }
    let ways = error.remedies.map(wording)
    return error.endsInAdvice
      ? alternatives([error.description] + ways) : "\(error); \(alternatives(ways))"
  }

  /// The note on a source that was read, and how else it could be.
  package static func note(_ note: String, offering remedies: [Remedy]) -> String {
    remedies.isEmpty
      ? note : "\(note); to read it another way, \(alternatives(remedies.map(wording)))"
  }

  private static func alternatives(_ ways: [String]) -> String {
    ways.joined(separator: ways.count > 2 ? "; or " : ", or ")
  }

  private static func wording(of remedy: Remedy) -> String {
    switch remedy {
    case .force: "use --force to go ahead"
    case .createStore: "create one with `espalier import FILE`, or name another with --db"
    case .checkStore: "`espalier check` looks for damage"
    case .repairStore: "the command for that repair is `espalier check --repair`"
    case .listNames: "`espalier tree list` and `espalier user list` show those there are"
    case .changeSettings: "`espalier config` changes it"
    case .removeRecursively: "pass --recursive to remove them too"
    case .chooseImportMode:
      "pass --replace to re-import it, --under ID to add to it, or --tree NAME for another"
    case .join: "fetch that tree with `espalier tree join PEER --tree NAME`"
    case .joinReplacing:
      "take the peer's tree and drop what is here with `espalier tree join PEER --tree NAME --replace`"
    case .joinMerging: "join with --merge to keep the nodes that the peer never had"
    case .startSyncing: "`espalier tree sync on --tree NAME` starts syncing it"
    case .startSyncingAtPeer: "a store does after `espalier tree sync on --tree NAME --db PEER`"
    case .takeOver: "take it over with `espalier tree sync on --tree NAME --force`"
    case .stopSyncing:
      "keep your copy to yourself with `espalier tree sync off --tree NAME`"
    case .removeTree: "remove it from this store alone with `espalier tree remove NAME`"
    case .invite: "make a code for that person with `espalier share --invite ROLE`"
    case .writeChanges: "`espalier changes` writes such a file"
    case .allowPlainHTTP: "on a network that you trust, set --allow-http"
    case .giveCertificateAuthorities: "give the authority's own certificate with --ca-file"
    case .actAsTokenUser: "--user sets whom you act as"
    case .createToken: "`espalier-hub token create` makes one"
    case .createFolder: "`espalier folder init PATH` makes a new one"
    case .giveKey: "name the file with its key with --key-file, or set $ESPALIER_KEY"
    case .makeRoom:
      "`espalier collapse --all --tree NAME` and `espalier deselect --all --tree NAME`, with this --db and --user, clear a tree's marks; or the hub's operator can raise --max-marks or --max-trees"
    case .useDecimalPoint: "choose --decimal . for numbers like 1,234.50"
    case .useDecimalComma: "choose --decimal , for numbers like 1.234,50"
    case .useSubtotals: "choose --subtotals if a branch's number includes what is under it"
    case .useOwnNumbers: "choose --own if it is to be added to that"
    case .adoptOrphans: "make such rows top nodes with --orphans top"
    case .addParents: "have each missing parent added with --orphans parents"
    case .readAsOutline: "if it is an outline or a plain list, read it with --format indent"
    case .readAsCSVWithTabs: "take what is quoted as one cell with --format csv --separator tab"
    case .set(let option, let value):
      setting(option, toOneOf: value.isEmpty ? [] : [value.joined(separator: ",")])
    case .choose(.format, let formats): setting(.format, toOneOf: formats)
    case .choose(let option, let values) where [.totals, .repeats].contains(option):
      setting(option, toOneOf: values)
    case .chooseReading: "`--readings` lists the ways to read it, and --guess takes the first"
    // The description lists these candidates.
    case .choose(let option, _): setting(option, toOneOf: [])
    case .leaveOut(let options):
      "leave out " + options.map { words(for: $0).flag }.joined(separator: " and ")
    case .addReaders: "`Scripts/install` builds espalier with them, by the package trait Readers"
    }
  }

  private static func setting(_ option: Remedy.Option, toOneOf values: [String]) -> String {
    let (flag, purpose) = words(for: option)
    let uses = values.isEmpty ? [flag] : values.map { "\(flag) \(shellWord($0))" }
    // The suggested keys may be only some of those that hold children.
    let link = option == .childrenKeys && !values.isEmpty ? ", for example with" : " with"
    return "\(purpose)\(link) \(uses.joined(separator: " or "))"
  }

  private static func words(for option: Remedy.Option) -> (flag: String, purpose: String) {
    switch option {
    case .format: ("--format", "name its format")
    case .encoding:
      (
        "--encoding",
        "name its encoding, which is usually windows-1252 from Windows, macintosh from an old Mac, windows-1251 for Cyrillic, GB18030 for Chinese or Shift-JIS for Japanese,"
      )
    case .separator: ("--separator", "say what separates its cells or names")
    case .sheetName: ("--sheet", "name the sheet")
    case .hasNoHeader: ("--no-header", "take the first row as data")
    case .wrapperKey: ("--at", "name the member")
    case .childrenKeys: ("--children", "name each key that holds children")
    case .idColumn: ("--id", "name the field of ids")
    case .parentColumn: ("--parent", "name the field of parents")
    case .nameColumn: ("--name", "name the field of names")
    case .pathColumn: ("--path", "name the field of paths")
    case .levelColumns: ("--levels", "list a column for each level, from the top down,")
    case .codeColumn: ("--codes", "name the field of codes which start with their parent's")
    case .leftColumn: ("--left", "name the field of left bounds")
    case .rightColumn: ("--right", "name the field of right bounds")
    case .isFlat: ("--flat", "if no row is under another, say so")
    case .ignoresIDs: ("--path-ids", "make ids from the names")
    case .usesHeadings: ("--headings", "make nodes of the headings")
    case .headerLine: ("--header", "give the line of its header")
    case .firstLine: ("--from-line", "give the line on which it starts")
    case .levelNumberColumn:
      ("--level-numbers", "name the field with the number of each row's level")
    case .indentedColumn: ("--indented", "name the field of indented names")
    case .groupParents: ("--grouped", "nest the rows as they are grouped")
    case .codeParts: ("--code-parts", "say how a code is cut into levels")
    case .recordTags: ("--records", "name the elements that are nodes")
    case .fieldTag: ("--fields", "name the elements that are fields")
    case .ignoresHeadings: ("--no-headings", "leave the headings out")
    case .orphans: ("--orphans", "say what becomes of rows without their parent")
    case .totals: ("--totals", "say what becomes of such rows")
    case .repeats: ("--repeats", "say what becomes of such rows")
    case .root: ("--root", "narrow it to a subtree")
    case .maxDepth: ("--depth", "keep to the upper levels")
    case .part: ("--only", "keep to the visible or the selected nodes")
    }
  }
}
