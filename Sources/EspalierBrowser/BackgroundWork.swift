import Dispatch
import Espalier

/// The browser's background work: watching the store and its syncs, searching, adding up, and saving its place.
final class BackgroundWork {
  /// How long typing must pause before it is searched for, in milliseconds.
  private static let pause: Int = 120

  private let browser: Browser
  private let mailbox: Mailbox
  private let watching: Task<Void, Never>
  private let saver: DispatchQueue = DispatchQueue(label: "Browser.Bookmark")
  private var searching: (ticket: Int, task: Task<Void, Never>?) = (0, nil)
  /// The searches that are still running, cancelled or not.
  private let searches: DispatchGroup = DispatchGroup()
  private var summing: Task<Void, Never>?
  private var following: Task<Void, Never>?
  private var place: NodeID?
  private var saving: DispatchWorkItem?

  init(browser: Browser, model: BrowserModel, mailbox: Mailbox) {
    self.browser = browser
    self.mailbox = mailbox
    place = model.current?.id
    let signals = model.outline.refreshSignals()
    watching = Task { for await _ in signals { mailbox.post(.storeChanged) } }
    if let key = browser.sumKey { keepSumming(key) }
    followSyncs(from: model.sync)
  }

  /// Starts whatever the model's state calls for.
  func follow(_ model: BrowserModel) {
    if model.search.ticket != searching.ticket { search(model.search) }
    guard let id = model.current?.id, id != place else { return }
    place = id
    saving?.cancel()
    let work = DispatchWorkItem { [browser, mailbox] in
      do { try browser.save(place: id) } catch {
        mailbox.post(.notice("the place was not saved: \(browser.describe(error))"))
      }
    }
    saving = work
    saver.asyncAfter(deadline: .now() + .milliseconds(10), execute: work)
  }

  /// Ends the work and saves the place. Once it returns, nothing of its own uses the store.
  func finish() throws {
    watching.cancel()
    searching.task?.cancel()
    summing?.cancel()
    following?.cancel()
    searches.wait()
    saving?.cancel()
    if saving != nil, let id = place { try saver.sync { try browser.save(place: id) } }
  }

  /// Looks at the syncs twice a second. No commit tells of a watch that was killed, or of time passing.
  private func followSyncs(from first: SyncFigures) {
    searches.enter()
    following = Task.detached { @Sendable [browser, mailbox, searches] in
      defer { searches.leave() }
      var shown = first
      do {
        while true {
          let figures = try SyncFigures(
            sync: browser.store.user(named: browser.tree.user).syncStatus(
              of: browser.tree.nodes.name),
            tree: browser.tree.status(),
            now: Store.Options().clock())
          if figures != shown { mailbox.post(.sync(figures)) }
          shown = figures
          try await Task.sleep(for: .milliseconds(500))
        }
      } catch is CancellationError {
        // The browser is ending, or takes it up again after a suspension.
      } catch { mailbox.post(.notice(browser.describe(error))) }
    }
  }

  private func keepSumming(_ key: String) {
    searches.enter()
    summing = Task.detached { @Sendable [browser, mailbox, searches] in
      defer { searches.leave() }
      do {
        var changes = try browser.tree.nodes.nodeFeed().makeAsyncIterator()
        repeat {
          do {
            let sums = try Sums(
              of: key, in: browser.tree.nodes, under: browser.root,
              branchNumbers: browser.branchNumbers,
              decimalMark: browser.decimalMark)
            mailbox.post(.sums(sums))
          } catch let error as EspalierError {
            mailbox.post(.sumsRefused(error))
          }
        } while try await changes.next() != nil
      } catch is CancellationError {
        // The browser is ending, or takes it up again after a suspension.
      } catch { mailbox.post(.notice(browser.describe(error))) }
    }
  }

  private func search(_ search: Search) {
    searching.task?.cancel()
    searching = (search.ticket, nil)
    guard let request = search.request else { return }
    // Each match that is found is revealed, so those of half a word are not looked for.
    let browser = browser
    let mailbox = mailbox
    let ticket = search.ticket
    let isTyping = search.isTyping
    searches.enter()
    searching.task = Task.detached { @Sendable [searches] in
      defer { searches.leave() }
      do {
        if isTyping { try await Task.sleep(for: .milliseconds(BackgroundWork.pause)) }
        mailbox.post(
          .found(
            try request.run(in: browser.tree, root: browser.root, view: browser.view),
            ticket: ticket))
      } catch is CancellationError {
        // Another search has taken its place, or takes it up again after a suspension.
      } catch { mailbox.post(.found(.failure(browser.describe(error)), ticket: ticket)) }
    }
  }
}

extension Browser {
  /// Stores the highlighted node as the bookmark, unless the store is read-only.
  fileprivate func save(place: NodeID) throws {
    do {
      try tree.setBookmark(place)
    } catch let error as EspalierError where error.code == .readOnly {}
  }
}
