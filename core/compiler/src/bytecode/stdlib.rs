//! The four append routines that `{{x}}` and `{{{x}}}` call, and the switch that they are made of.

use planlab_runtime::program::{AppendRoutine, ContentType, NONE, Op, Routine};

use super::{Compiler, Result};

impl Compiler<'_> {
    pub(super) fn append_routines(&mut self) {
        for routine in (0..).map_while(AppendRoutine::from_repr) {
            self.program.routines.push(Routine::default());
            self.open_routine(routine as u32);
            let outcome = self.switch(Op::ContentType, &CONTENT_TYPES, |compiler, content_type| {
                compiler.append_clause(routine, content_type)
            });
            debug_assert!(outcome.is_ok(), "the routines hold nothing of the user's");
            self.close_routine();
        }
    }

    fn append_clause(&mut self, routine: AppendRoutine, content_type: ContentType) -> Result {
        use AppendRoutine::*;
        let for_helper_result = match routine {
            Cautious => Some(CautiousNonDynamic),
            Trusting => Some(TrustingNonDynamic),
            CautiousNonDynamic | TrustingNonDynamic => None,
        };
        let append = match (content_type, for_helper_result) {
            (ContentType::Helper, Some(routine)) => {
                self.emit(Op::PushArgs, [NONE, NONE, 0]);
                self.emit(Op::DynamicHelper, []);
                return self.in_frame(|compiler| compiler.invoke_append(routine));
            }
            (ContentType::Component, Some(_)) => {
                self.emit(Op::AssertSame, []);
                self.emit(Op::PushArgs, [NONE, NONE, 0]);
                return self.invoke_component(None);
            }
            (ContentType::String, _) if matches!(routine, Trusting | TrustingNonDynamic) => {
                Op::AppendHTML
            }
            (ContentType::String | ContentType::Helper | ContentType::Component, _) => {
                Op::AppendText
            }
            (ContentType::SafeString, _) => Op::AppendSafeHTML,
            (ContentType::Fragment, _) => Op::AppendDocumentFragment,
            (ContentType::Node, _) => Op::AppendNode,
        };
        if self.is_fused() && matches!(append, Op::AppendHTML | Op::AppendSafeHTML) {
            self.emit(Op::HtmlHole, []);
            return Ok(());
        }
        if append != Op::AppendText {
            self.emit(Op::AssertSame, []);
        }
        self.emit(append, []);
        Ok(())
    }

    pub(super) fn invoke_append(&mut self, routine: AppendRoutine) -> Result {
        self.emit(Op::InvokeStatic, [routine as u32]);
        Ok(())
    }

    /// A block that switches on the top of the stack, which each clause must pop. As in
    /// Glimmer, the clauses are emitted in reverse, and the last one declared is the default.
    pub(super) fn switch(
        &mut self,
        selector: Op,
        cases: &[ContentType],
        mut clause: impl FnMut(&mut Self, ContentType) -> Result,
    ) -> Result {
        self.emit(Op::Enter, [1]);
        self.emit(selector, []);
        let tested = &cases[..cases.len() - 1];
        let mut entries: Vec<_> = tested
            .iter()
            .map(|case| self.jump(Op::JumpEq, [*case as u32]))
            .collect();
        let mut exits = Vec::new();
        for case in cases.iter().rev() {
            self.clause();
            clause(self, *case)?;
            if let Some(next) = entries.pop() {
                exits.push(self.jump(Op::Jump, []));
                self.land(next);
            }
        }
        exits.into_iter().for_each(|exit| self.land(exit));
        self.emit(Op::Exit, []);
        Ok(())
    }
}

const CONTENT_TYPES: [ContentType; 6] = [
    ContentType::String,
    ContentType::Component,
    ContentType::Helper,
    ContentType::SafeString,
    ContentType::Fragment,
    ContentType::Node,
];
