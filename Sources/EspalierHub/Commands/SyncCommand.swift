import Espalier
import EspalierCommandLine
import EspalierFormats
import EspalierHTTP
import Foundation

extension Command {
  /// What `espalier sync URL` hands over to.
  static let syncWithHub: Command = syncing(takesPaths: false) { invocation in
    let hub = try invocation.hubClient()
    try invocation.untilInterrupted(.write) { store in
      try runToEnd {
        guard invocation.arguments.has(.watch) else {
          return try await invocation.report(store.sync(user: invocation.user, with: hub))
        }
        var reporter = WatchReporter(invocation)
        try await store.keepInSync(user: invocation.user, with: hub) { event in
          try reporter.report(event.result.mapError { $0 })
        }
      }
    }
  }

  /// An interruption cancels the work.
  private static func runToEnd(_ work: @escaping () async throws -> Void) throws {
    // This thread touches nothing while it waits.
    nonisolated(unsafe) let work = work
    nonisolated(unsafe) var failure: (any Error)?
    let done = DispatchSemaphore(value: 0)
    let task = Task.detached { @Sendable in
      do { try await work() } catch { failure = error }
      done.signal()
    }
    try Interruption.expect { task.cancel() }
    done.wait()
    if let failure { throw failure }
  }
}

extension Invocation {
  fileprivate func hubClient() throws -> HubClient {
    guard let url = URL(string: arguments.operands[0]),
      ["http", "https"].contains(url.scheme?.lowercased())
    else {
      throw Failure(
        "that is not a hub's URL, such as https://hub.example.org; `espalier sync` takes a store's path too"
      )
    }
    var options = HubClient.Options()
    options.allowsPlainHTTP = arguments.has(.allowHTTP)
    options.certificateAuthorities = try arguments.value(.caFile).map {
      try UnicodeInput.text(path: $0, limit: .certificates)
    }
    return try HubClient(url: url, token: token(), options: options)
  }

  private func token() throws -> String {
    let text = try arguments.value(.tokenFile).map { path in
      try UnicodeInput.text(path: path == "-" ? nil : path, limit: .token)
    }
    guard let token = text ?? ThisProcess.environment("ESPALIER_TOKEN") else {
      throw Failure(
        "a hub needs a token, which `espalier-hub token create` makes; put it in $ESPALIER_TOKEN, or name its file with --token-file"
      )
    }
    return token.trimmingCharacters(in: .whitespacesAndNewlines)
  }
}
