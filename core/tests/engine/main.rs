//! The engine through its Rust interface.

mod counts;
mod lists;
mod registry;
mod routing;
mod spike;

use std::rc::Rc;

use planlab_core::compiler::compile;
use planlab_core::explain::Instance;
use planlab_core::memory_dom::MemoryDom;
use planlab_core::syntax::precompile;
use planlab_core::{
    Array, Counts, Lowering, Object, Program, Registry, Renderer, Tracker, Value, Variant,
};

fn program(
    template: &str,
    components: &[(&str, &str)],
    lowering: impl Into<Lowering>,
) -> Rc<Program> {
    let components: Vec<_> = components
        .iter()
        .map(|(name, source)| (name, precompile(source).unwrap()))
        .collect();
    Rc::new(compile(&precompile(template).unwrap(), &components, lowering).unwrap())
}

fn object<const N: usize>(entries: [(&str, Value); N]) -> Rc<Object> {
    Object::new(entries)
}

/// Objects with an `id` and a `label`.
fn rows(count: usize) -> Rc<Array> {
    Array::new((0..count).map(row).collect())
}

fn row(id: usize) -> Value {
    object([("id", id.into()), ("label", format!("row {id}").into())]).into()
}

/// A rendered template, on an engine that counts.
struct Page {
    engine: Box<dyn Renderer>,
    tracker: Rc<Tracker>,
    dom: MemoryDom,
}

impl Page {
    fn new(variant: Variant, template: &str, state: &Rc<Object>) -> Self {
        Self::with(
            variant,
            program(template, &[], variant),
            &Registry::new(),
            state,
        )
    }

    fn with(
        variant: Variant,
        program: Rc<Program>,
        registry: &Registry,
        state: &Rc<Object>,
    ) -> Self {
        let mut engine = variant.counting_engine(program, registry);
        let mut dom = MemoryDom::new();
        engine.render(state.clone().into(), &mut dom).unwrap();
        Self {
            tracker: engine.tracker().clone(),
            engine,
            dom,
        }
    }

    fn instance(&self) -> Instance {
        Instance::of(&*self.engine).unwrap()
    }

    fn update(&mut self, write: impl FnOnce(&Tracker)) -> Counts {
        write(&self.tracker);
        self.engine.rerender(&mut self.dom).unwrap();
        self.dom.check().unwrap();
        self.engine.counts().unwrap()
    }

    fn click(&mut self, element: usize) {
        let target = self.dom.elements().nth(element).unwrap().identity();
        for callback in self.dom.click(target) {
            self.engine.dispatch(callback).unwrap();
        }
        self.update(|_| {});
    }
}
