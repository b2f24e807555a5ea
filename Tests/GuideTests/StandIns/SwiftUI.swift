import Foundation

// Just enough of SwiftUI's shape for the guide's code to compile and run on Linux. A view is drawn as
// the list of its labels, each with what a tap on it does.

struct Drawn {
  let label: String
  var tap: (@MainActor () -> Void)?
}

/// What a view draws, and how far a search field has come on its way to the screen.
struct Drawing {
  var items: [Drawn] = []
  /// What `searchable` asks for. Only a navigation container shows it.
  var wantedSearch: Binding<String>?
  var shownSearch: Binding<String>?
  /// Scrolls a part of the content into sight.
  var scroll: (@MainActor (CGRect) -> Void)?
}

@MainActor protocol View {
  associatedtype Body: View
  @ViewBuilder var body: Body { get }
  var drawing: Drawing { get }
}

@MainActor protocol Primitive: View {}

extension Primitive {
  var body: Group { Group(drawing: drawing) }
}

extension View {
  var drawing: Drawing { body.drawing }
  var drawn: [Drawn] { drawing.items }
  var searchField: Binding<String>? { drawing.shownSearch }

  func opacity(_ value: Double) -> some View { Group(drawing: value == 0 ? Drawing() : drawing) }
  func padding(_ edge: Edge, _ length: CGFloat) -> some View { self }
  func buttonStyle(_ style: Edge) -> some View { self }

  func frame(height: CGFloat) -> some View { self }

  func onScrollGeometryChange<Value: Equatable>(
    for type: Value.Type, of transform: @escaping (ScrollGeometry) -> Value,
    action: @escaping @MainActor (Value, Value) -> Void
  ) -> some View {
    var drawing = drawing
    drawing.scroll = {
      action(
        transform(ScrollGeometry(visibleRect: .zero)), transform(ScrollGeometry(visibleRect: $0)))
    }
    return Group(drawing: drawing)
  }

  func searchable(text: Binding<String>) -> some View {
    var drawing = drawing
    drawing.wantedSearch = text
    return Group(drawing: drawing)
  }

  func alert(_ title: String, isPresented: Binding<Bool>, @ViewBuilder actions: () -> some View)
    -> some View
  {
    var drawing = drawing
    if isPresented.get() { drawing.items.append(Drawn(label: title) { isPresented.set(false) }) }
    return Group(drawing: drawing)
  }
}

enum Edge { case leading, top, bottom, plain }

struct ScrollGeometry {
  let visibleRect: CGRect
}

struct Group: Primitive {
  let drawing: Drawing
}

@MainActor @resultBuilder enum ViewBuilder {
  static func buildBlock(_ views: any View...) -> Group {
    let parts = views.map { $0.drawing }
    return Group(
      drawing: Drawing(
        items: parts.flatMap(\.items), wantedSearch: parts.compactMap(\.wantedSearch).first,
        shownSearch: parts.compactMap(\.shownSearch).first, scroll: parts.compactMap(\.scroll).first
      ))
  }

  static func buildOptional(_ view: Group?) -> Group { view ?? Group(drawing: Drawing()) }
}

@MainActor struct Binding<Value> {
  let get: () -> Value
  let set: (Value) -> Void
}

@MainActor @propertyWrapper @dynamicMemberLookup struct Bindable<Model: AnyObject> {
  var wrappedValue: Model
  var projectedValue: Self { self }

  subscript<Value>(dynamicMember path: ReferenceWritableKeyPath<Model, Value>) -> Binding<Value> {
    Binding(get: { wrappedValue[keyPath: path] }, set: { wrappedValue[keyPath: path] = $0 })
  }
}

/// As the real one does, it asks for the id of every element, and draws only those on the screen.
struct List: Primitive {
  static let rowsOnScreen = 20

  let drawing: Drawing

  init<Element>(
    _ data: some RandomAccessCollection<Element>, id: KeyPath<Element, some Hashable>,
    @ViewBuilder content: (Element) -> some View
  ) {
    for element in data { _ = element[keyPath: id] }
    drawing = Drawing(items: data.prefix(Self.rowsOnScreen).flatMap { content($0).drawn })
  }

  init<Element: Identifiable>(
    _ data: some RandomAccessCollection<Element>, @ViewBuilder content: (Element) -> some View
  ) {
    self.init(data, id: \.id, content: content)
  }
}

struct NavigationStack: Primitive {
  let drawing: Drawing

  init(@ViewBuilder root: () -> some View) {
    let root = root().drawing
    drawing = Drawing(items: root.items, shownSearch: root.wantedSearch)
  }
}

@MainActor @propertyWrapper struct State<Value> {
  private final class Storage {
    var value: Value
    init(_ value: Value) { self.value = value }
  }

  private let storage: Storage

  init(wrappedValue: Value) { storage = Storage(wrappedValue) }

  var wrappedValue: Value {
    get { storage.value }
    nonmutating set { storage.value = newValue }
  }
}

/// Outside a lazy container, it draws every element.
struct ForEach: Primitive {
  let drawing: Drawing

  init<Element: Identifiable>(_ data: [Element], @ViewBuilder content: (Element) -> some View) {
    drawing = Drawing(items: data.flatMap { content($0).drawn })
  }
}

struct ScrollView: Primitive {
  let drawing: Drawing
  init(@ViewBuilder content: () -> some View) { drawing = content().drawing }
}

struct VStack: Primitive {
  let drawing: Drawing
  init(alignment: Edge, spacing: CGFloat, @ViewBuilder content: () -> some View) {
    drawing = content().drawing
  }
}

struct HStack: Primitive {
  let drawing: Drawing
  init(@ViewBuilder content: () -> some View) { drawing = content().drawing }
}

struct Text: Primitive {
  let drawing: Drawing
  init(_ text: String) { drawing = Drawing(items: [Drawn(label: text)]) }
}

struct ProgressView: Primitive {
  let drawing = Drawing(items: [Drawn(label: "…")])
}

struct Button: Primitive {
  let drawing: Drawing
  init(_ title: String, action: @escaping @MainActor () -> Void) {
    drawing = Drawing(items: [Drawn(label: title, tap: action)])
  }
}

struct Toggle: Primitive {
  let drawing: Drawing
  init(_ title: String, isOn: Binding<Bool>) {
    let label = (isOn.get() ? "✓" : "") + title
    drawing = Drawing(items: [Drawn(label: label) { isOn.set(!isOn.get()) }])
  }
}

enum ScenePhase { case active, inactive, background }
