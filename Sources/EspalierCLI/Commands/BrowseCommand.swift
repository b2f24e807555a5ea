import Espalier
import EspalierBrowser
import EspalierCommandLine

extension Option {
  fileprivate static let pick: Option = Option(
    name: "pick", help: "Print the id of the leaf chosen with Enter, or on q those of the selection"
  )
  fileprivate static let sumKey: Option = Option(
    name: "sum", value: "KEY", help: "Show the sums of this key of the data beside the rows")
  fileprivate static let ascii: Option = Option(
    name: "ascii", help: "Draw with ASCII alone, as it does where the locale is not UTF-8")
}

extension Command {
  static let browse: Command = Command(
    name: "browse", summary: "Look through the outline in the terminal, and edit it",
    details:
      "? shows the keys. Every action is stored at once, and changes from elsewhere appear by themselves.",
    options: [.pick, .sumKey, .subtotals, .own, .decimal, .ascii, .root, .view],
    example: "espalier ancestors \"$(espalier browse --pick)\""
  ) { invocation in try invocation.untilInterrupted(.interactive, invocation.browse) }
}

extension Invocation {
  fileprivate func browse(_ store: Store) throws {
    let tree = try intendedTree(in: store)
    let root = try arguments.value(.root).map { try tree.nodes.resolve([$0])[0] }
    var browser = Browser(store: store, tree: tree, root: root)
    browser.view = arguments.value(.view)
    if browser.view != nil { try arguments.refuse([.sumKey], because: "a view shows its own sums") }
    browser.isPicking = arguments.has(.pick)
    browser.sumKey = arguments.value(.sumKey)
    browser.branchNumbers = try branchNumbers()
    browser.decimalMark = try decimalMark(for: "--sum", isUsed: browser.sumKey != nil)
    guard browser.sumKey != nil || browser.branchNumbers == nil else {
      throw arguments.misuse("--subtotals and --own go with --sum")
    }
    browser.describe = { Advice.message(for: $0) }
    browser.usesColor = ThisProcess.environment("NO_COLOR") == nil
    // With no locale at all, as in a container, the terminal is most likely UTF-8 too.
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"].lazy.compactMap(ThisProcess.environment).first
    browser.isASCII =
      arguments.has(.ascii)
      || locale.map { !$0.lowercased().split(separator: ".").contains { $0.hasPrefix("utf") } }
        == true
    let outcome = try browser.run(until: Interruption.expect(), warn: Terminal.note)
    guard browser.isPicking else { return }

    var count = 0
    func print(_ node: Node) throws {
      count += 1
      try printer.usesJSON ? printer.node(node) : printer.text(node.id.text, key: "id")
    }
    switch outcome {
    case .activated(let id): try tree.nodes.nodes([id]).forEach(print)
    case .finished: try tree.outline(root: root, view: browser.view).forEachSelectedNode(print)
    case .cancelled: break
    }
    guard count > 0 else { throw Failure("nothing was picked") }
  }
}
