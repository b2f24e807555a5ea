import Espalier
import TestSupport

@testable import EspalierBrowser

/// A model that is typed at, with its searches run in between.
final class Driver {
  let sandbox: Sandbox
  let tree: UserTree
  let model: BrowserModel

  init(
    _ source: TreeSource, columns: Int = 40, lines: Int = 8, root: NodeID? = nil,
    view: ViewDefinition? = nil, isPicking: Bool = false
  ) throws {
    sandbox = try Sandbox()
    tree = try sandbox.tree(source)
    if let view { try tree.defineView("mine", as: view) }
    model = try BrowserModel(
      tree: tree, root: root, view: view.map { _ in "mine" },
      size: Size(columns: columns, lines: lines),
      isPicking: isPicking)
  }

  convenience init(_ notation: String) throws {
    try self.init(TreeSource(notation))
  }

  func type(_ text: String) throws {
    var decoder = KeyDecoder()
    for key in decoder.keys(in: text.utf8) + decoder.timeOut() {
      try model.handle(key)
      try search()
    }
  }

  func search() throws {
    guard let request = model.search.request else { return }
    try model.receive(
      request.run(in: tree, root: model.outline.root, view: model.outline.view),
      ticket: model.search.ticket)
  }

  func lines(isASCII: Bool = false) throws -> [Line] {
    try Painter(scene: model.scene(), isASCII: isASCII).lines()
  }

  /// The ids on the screen, with the highlighted one in brackets.
  func shown() throws -> String {
    try model.scene().rows.map { $0.id == model.current?.id ? "[\($0.id)]" : "\($0.id)" }.joined(
      separator: " ")
  }
}
