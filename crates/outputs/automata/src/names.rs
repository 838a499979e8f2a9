//! Identifiers that UPPAAL accepts, made from the designer's words.

use foldhash::HashSet;

/// The words of UPPAAL's models and queries, and the names that it declares by itself.
const KEYWORDS: &str = "A E M Pr R U W X abs acos acosh after_update and asin asinh assert assign atan atan2 atanh \
    before_update bool bounds branchpoint break broadcast case cbrt ceil chan clock commit const continue control \
    control_t copysign cos cosh deadlock default do double dynamic else erf erfc exists exit exp exp2 expm1 fabs false \
    fdim fint floor fma fmax fmin fmod for forall foreach fpclassify gantt guard hybrid hypot if ilogb imply import inf \
    init int int16_t int32_t int8_t IO isfinite isinf isnan isnormal isunordered ldexp lgamma ln loadStrategy location \
    log log10 log1p log2 logb max maxE maxPr meta min minE minPr nextafter not numOf or pow priority probability process \
    progress query random random_arcsine random_beta random_gamma random_normal random_poisson random_tri \
    random_weibull rate return round sat saveStrategy scalar scenario select signbit simulate simulation sin sinh \
    spawn sqrt state strategy string struct sum sup switch sync system tan tanh tgamma trans true trunc typedef \
    uint16_t uint8_t under urgent void while xor INT8_MIN INT8_MAX UINT8_MAX INT16_MIN INT16_MAX UINT16_MAX INT32_MIN \
    INT32_MAX FLT_MIN FLT_MAX DBL_MIN DBL_MAX M_PI M_PI_2 M_PI_4 M_E M_LOG2E M_LOG10E M_LN2 M_LN10 M_1_PI M_2_PI \
    M_2_SQRTPI M_SQRT2 M_SQRT1_2";

/// Those that the export writes as they are.
const OWN: &str = "Environment Stable Excluded integer settled runner halted ways decisions decided used choose decide attempt finish \
    raised add subtract multiply divide remainder";

/// UPPAAL's lexer stops at 4,000 characters.
const LONGEST: usize = 200;

/// The names in a function, a struct or a template.
pub type Scope = HashSet<String>;

/// No inner name equals a global one, so nothing is ever hidden, and no field is read as a type.
pub struct Names {
    globals: Scope,
    inner: Scope,
}

impl Default for Names {
    fn default() -> Self {
        let globals = KEYWORDS.split(' ').chain(OWN.split(' ')).map(String::from).collect();
        Self { globals, inner: Scope::default() }
    }
}

impl Names {
    pub fn global(&mut self, words: &str) -> String {
        let name = first_free(words, |name| self.globals.contains(name) || self.inner.contains(name));
        self.globals.insert(name.clone());
        name
    }

    pub fn inner(&mut self, words: &str, scope: &mut Scope) -> String {
        let name = first_free(words, |name| self.globals.contains(name) || scope.contains(name));
        scope.insert(name.clone());
        self.inner.insert(name.clone());
        name
    }
}

fn first_free(words: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let parts = words.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    let mut base = parts.filter(|part| !part.is_empty()).collect::<Vec<_>>().join("_");
    base.truncate(LONGEST);
    // UPPAAL keeps names with two leading underscores to itself.
    if base.is_empty() || base.starts_with(|letter: char| letter.is_ascii_digit()) || base.starts_with("__") {
        base.insert(0, 'n');
    }
    let numbered = (2..).map(|number| format!("{base}_{number}"));
    let mut candidates = [base.clone(), format!("{base}_")].into_iter().chain(numbered);
    candidates.find(|name| !is_taken(name)).expect("there are numbers enough")
}
