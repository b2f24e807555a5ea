import Espalier
import EspalierSystem

/// A user's outline of a tree, live in a terminal.
public struct Browser: Sendable {
  /// How long an Escape may be the start of a longer sequence, in milliseconds.
  private static let escapeDelay: Int32 = 40

  let store: Store
  let tree: UserTree
  let root: NodeID?

  /// The name of the user's view to show, with its sums beside the rows.
  public var view: String?
  /// Whether it is there to pick a leaf or a selection. It then leaves standard output alone.
  public var isPicking: Bool = false
  /// A key of the nodes' data, whose sums are shown beside the rows.
  public var sumKey: String?
  /// What a branch's number stands for in those sums.
  public var branchNumbers: NodeSum.BranchNumbers?
  /// The decimal mark of the numbers in those sums.
  public var decimalMark: DecimalMark?
  /// Words an error, with its remedies in the program's own terms.
  public var describe: @Sendable (any Error) -> String = { "\($0)" }
  /// Whether to draw with ASCII alone.
  public var isASCII: Bool = false
  /// Whether to draw in colour.
  public var usesColor: Bool = true

  /// Creates a browser of the outline under `root`, or of the whole tree.
  public init(store: Store, tree: UserTree, root: NodeID?) {
    self.store = store
    self.tree = tree

    self.root = root
  }

  /// Takes over the terminal until the user leaves, and puts it back as it was.
  ///
  /// - Parameters:
  ///   - stop: A descriptor that becomes readable when the browser should end.
  ///   - warn: Told afterwards of a failure that doesn't change the outcome.
  public func run(until stop: Int32, warn: (String) -> Void) throws -> BrowserOutcome {
    // A key that no node has, or a view that is not there, is refused before the screen is taken over.
    if let sumKey { try tree.nodes.requireKey(sumKey) }
    if view != nil { _ = try tree.outline(root: root, view: view) }
    let descriptor = try openTerminal()
    defer { close(descriptor) }
    let mailbox = try Mailbox()
    // In the background this stops the process, which must hold no snapshot then.
    guard try RawTerminal.awaitForeground(on: descriptor, until: stop) else { return .cancelled }
    let terminal = try RawTerminal(descriptor: descriptor, bell: mailbox.writeEnd)
    defer { withExtendedLifetime(mailbox) { terminal.close() } }
    let model = try BrowserModel(
      tree: tree, root: root, view: view, size: terminal.size, isPicking: isPicking)
    model.describe = describe
    while true {
      let background = BackgroundWork(browser: self, model: model, mailbox: mailbox)
      let ending = Result {
        try loop(model, terminal: terminal, mailbox: mailbox, background: background, stop: stop)
      }
      terminal.restore()
      do { try background.finish() } catch { warn("the place was not saved: \(describe(error))") }
      if let outcome = try ending.get() { return outcome }
      // A stopped process would keep the store's log from ever starting again.
      do { try store.suspend() } catch { warn(describe(error)) }
      terminal.suspend()
      try store.resume()
      guard try RawTerminal.awaitForeground(on: descriptor, until: stop) else { return .cancelled }
      try terminal.resume()
      model.resize(to: terminal.size)
      try model.refresh()
    }
  }

  private func openTerminal() throws -> Int32 {
    let isCapable = getenv("TERM").map { strcmp($0, "dumb") != 0 } ?? true
    let isInteractive = isatty(STDOUT_FILENO) == 1 && isatty(STDIN_FILENO) == 1
    var descriptor =
      isCapable && (isPicking || isInteractive) ? open("/dev/tty", O_RDWR | O_CLOEXEC) : -1
    // A process may have a terminal that is not its controlling one.
    if descriptor < 0, isCapable, isInteractive { descriptor = dup(STDIN_FILENO) }
    guard descriptor >= 0 else {
      throw TerminalFailure(
        description:
          "browse needs a terminal; in a pipe or a script use `espalier show`, or `browse --pick` to choose in $(…)"
      )
    }
    return descriptor
  }

  /// Draws the screen and handles keys until there is an outcome. Returns nil to suspend the process.
  private func loop(
    _ model: BrowserModel, terminal: RawTerminal, mailbox: Mailbox, background: BackgroundWork,
    stop: Int32
  ) throws -> BrowserOutcome? {
    var decoder = KeyDecoder()
    var screen = ScreenWriter(usesColor: usesColor)
    while true {
      background.follow(model)
      if let outcome = model.outcome { return outcome }
      let scene = try model.scene()
      try terminal.send(
        screen.update(
          to: Painter(scene: scene, isASCII: isASCII).lines(), columns: scene.layout.size.columns))

      guard
        let ready = try readable(
          among: [terminal.descriptor, mailbox.readEnd, stop],
          waiting: decoder.isWaiting ? Self.escapeDelay : nil)
      else { continue }
      if ready.contains(stop) { return .cancelled }
      let keys =
        ready.isEmpty
        ? decoder.timeOut()
        : ready.contains(terminal.descriptor) ? decoder.keys(in: try terminal.receive()) : []
      for key in keys where model.outcome == nil {
        if key == .control("l") { screen.forget() }
        // What was typed ahead of a refusal would hide it, and may have counted on it.
        guard try model.handle(key) else { break }
      }
      var isSuspending = false
      for mail in ready.contains(mailbox.readEnd) ? mailbox.collect() : [] {
        switch mail {
        case .storeChanged: try model.refresh()
        case .found(let result, let ticket): try model.receive(result, ticket: ticket)
        case .sums(let sums): model.sums = sums
        case .sumsRefused(let refusal):
          // Until there have been sums it is about the options, which only a new start can change.
          guard model.hasHadSums else { throw refusal }
          model.sums = nil
          model.message = describe(refusal)
        case .sync(let figures): model.sync = figures
        case .notice(let text): model.message = text
        case .signal(SIGTSTP): isSuspending = true
        case .signal:
          try terminal.resume()
          model.resize(to: terminal.size)
          screen.forget()
        }
      }
      if isSuspending { return model.outcome }
    }
  }
}
