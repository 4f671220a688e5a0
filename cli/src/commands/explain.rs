//! `planlab explain`: what a template compiles to, and what an updater records for it.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::Context;
use planlab_core::explain::{self, Instance};
use planlab_core::scenario::{Playback, Player, Scenario, Script};
use planlab_core::wire::Template;
use planlab_core::{Program, Registry, Variant, compiler, syntax};

use crate::status::Status;
use crate::{console, flags, input, stand_in};

const EXAMPLES: &str = "\
Examples:
  planlab explain counter.hbs
  planlab explain counter.hbs --show plan --json
  planlab explain scenario.json --show instance --updater base";

/// Show a template's wire format, instructions, update plans and rendered instance
#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A template, or a .json file that holds a scenario or a wire-format block
    file: PathBuf,
    /// The variant to compile and render for
    #[arg(long, value_name = "NAME", default_value = "plan", value_parser = flags::variant())]
    updater: Variant,
    /// Show one part alone
    #[arg(long, value_name = "PART")]
    show: Option<Part>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Part {
    Wire,
    Instructions,
    Plan,
    Instance,
}

const PARTS: [(Part, &str); 4] = [
    (Part::Wire, "wire"),
    (Part::Instructions, "instructions"),
    (Part::Plan, "plan"),
    (Part::Instance, "instance"),
];

struct Subject<'a> {
    args: &'a Args,
    root: Template,
    program: Program,
    /// Without one, the instance is rendered on stand-in state.
    scenario: Option<Scenario>,
}

pub fn run(args: &Args) -> anyhow::Result<Status> {
    let subject = Subject::read(args)?;
    let no_plans = || format!("{} has no plans: use --updater plan", args.updater);
    let text = match args.show {
        Some(part) => subject.show(part)?.with_context(no_plans)?,
        None => subject.show_all()?,
    };
    console::print(&format!("{}\n", text.trim_end()))?;
    Ok(Status::Done)
}

impl<'a> Subject<'a> {
    fn read(args: &'a Args) -> anyhow::Result<Self> {
        let path: &Path = &args.file;
        let name = || path.display().to_string();
        let text = input::read(path)?;
        let root = if path
            .extension()
            .is_none_or(|end| !end.eq_ignore_ascii_case("json"))
        {
            syntax::precompile(&text)
                .map_err(|error| input::syntax_error(&error, &name(), &text))?
        } else if text
            .trim_start_matches('\u{feff}')
            .trim_start()
            .starts_with('[')
        {
            Template::from_json(&text).with_context(name)?
        } else {
            let scenario = input::scenario(path, &text)?;
            let program = scenario.compile(args.updater);
            let program = program.map_err(|error| input::play_error(error, path, &scenario))?;
            let root = syntax::precompile(&scenario.template)?;
            return Ok(Self {
                args,
                root,
                program,
                scenario: Some(scenario),
            });
        };
        let program = compiler::compile::<&str>(&root, &[], args.updater).with_context(name)?;
        Ok(Self {
            args,
            root,
            program,
            scenario: None,
        })
    }

    /// `None` for the plan of a variant that has none.
    fn show(&self, part: Part) -> anyhow::Result<Option<String>> {
        let (program, registry) = (&self.program, &self.registry());
        Ok(match (part, self.args.json) {
            (Part::Wire, _) => Some(self.root.to_json()),
            (Part::Instructions, false) => Some(explain::instructions(program, registry)),
            (Part::Instructions, true) => Some(explain::instructions_json(program, registry)),
            (Part::Plan, false) => explain::plans(program),
            (Part::Plan, true) => explain::plan_json(program).map(|plan| plan.to_string()),
            (Part::Instance, false) => Some(self.instance()?.to_string()),
            (Part::Instance, true) => Some(self.instance()?.to_json()),
        })
    }

    fn show_all(&self) -> anyhow::Result<String> {
        let mut sections = Vec::new();
        for (part, name) in PARTS {
            match self.show(part) {
                Ok(text) => sections.extend(text.map(|text| (name, text))),
                // The other parts help most when a scenario does not render.
                Err(error) => console::note(format_args!(
                    "There is no {name}: {}",
                    console::describe(&error)
                )),
            }
        }
        let unresolved = explain::unresolved(&self.program, &self.registry());
        if self.args.json {
            sections.push(("unresolved", serde_json::to_string(&unresolved)?));
            let fields: Vec<_> = sections
                .iter()
                .map(|(name, json)| format!("\"{name}\":{json}"))
                .collect();
            return Ok(format!("{{{}}}", fields.join(",")));
        }
        if !unresolved.is_empty() {
            sections.push(("unresolved", unresolved.join("\n")));
        }
        let mut text = String::new();
        for (name, section) in sections {
            writeln!(text, "# {name}\n\n{}\n", section.trim_end())?;
        }
        Ok(text)
    }

    fn registry(&self) -> Registry {
        match &self.scenario {
            Some(scenario) => Player::new(&scenario.script).registry(),
            None => Player::new(&Script::default()).registry(),
        }
    }

    fn instance(&self) -> anyhow::Result<Instance> {
        let Args { file, updater, .. } = self.args;
        let instance = match &self.scenario {
            Some(scenario) => Instance::of(
                Playback::start_counting(scenario, *updater)
                    .map_err(|error| input::play_error(error, file, scenario))?
                    .engine(),
            ),
            None => stand_in::instance(&self.root, *updater)?,
        };
        instance.context("nothing was rendered")
    }
}
