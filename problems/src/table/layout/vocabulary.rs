//! The words that people put above their columns, in lower case and without accents.

use std::collections::HashMap;
use std::sync::LazyLock;

/// What a word, or a whole heading, says of the cells under it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Meaning {
    From,
    To,
    /// Both ends in one cell.
    Arc,
    Node,
    /// A kind of site. Goods move from a lower stage to a higher.
    Site(u8),
    /// A side of an assignment. The lower one is given to the higher.
    Party(u8),
    /// A person's first, second or later choice.
    Choice,

    Capacity,
    Lower,
    Cost,
    /// Distance or time: the cost, if there is no other.
    Length,
    Rank,
    Profit,
    /// It could be a cost, a gain or a capacity.
    Weight,
    Currency,

    Supply,
    Demand,
    /// Supply and demand in one, with nothing to say which is positive.
    Balance,
    /// So many goods, with nothing to say what they limit.
    Quantity,
    /// Whether a row is a supply or a demand.
    Type,
    TwoWay,
    OneWay,

    /// A solver's variables.
    Decision,
    /// Worked out from other cells.
    Total,
    Fixed,
    Gain,
    Commodity,
    /// Known to play no part.
    Aside,
    /// It only joins other words, or must not be taken for two.
    Filler,
    Unknown,
}

use Meaning::*;

impl Meaning {
    pub fn is_cost(self) -> bool {
        matches!(self, Cost | Length | Rank | Profit | Weight | Currency)
    }

    pub fn is_measure(self) -> bool {
        self.is_cost() || matches!(self, Capacity | Lower)
    }

    pub fn names_nodes(self) -> bool {
        matches!(self, Node | From | To | Site(_) | Party(_))
    }
}

const WORDS: [(Meaning, &str); 33] = [
    (
        From,
        "from source src start origin orig tail begin sender upstream departure predecessor \
        von quelle desde origen origem origine depart van fra fran",
    ),
    (
        To,
        "to target tgt end destination dest dst head sink finish receiver downstream arrival \
        successor nach ziel senke hasta hacia destino para vers arrivee naar til till",
    ),
    (Arc, "arc edge link lane route road pipe pipeline leg connection od kante strecke ruta arco"),
    (
        Node,
        "node vertex vertices name id label code location site place city town station \
        airport junction point facility entity knoten ort stadt nodo ciudad noeud ville",
    ),
    (
        Site(0),
        "plant factory supplier producer mill farm mine cannery brewery refinery \
        vendor silo reservoir werk fabrik fabriek lieferant planta fabrica usine",
    ),
    (
        Site(1),
        "warehouse wh depot dc hub distribution distributor center centre port terminal \
        lager magazijn almacen entrepot",
    ),
    (
        Site(2),
        "customer client store shop retailer market consumer buyer outlet dealer bar \
        kunde klant winkel filiale cliente tienda magasin",
    ),
    (
        Party(0),
        "worker person people employee staff student applicant candidate agent nurse doctor \
        driver teacher ta tutor volunteer reviewer participant member crew contractor swimmer \
        player resident intern mentee operator technician engineer assignee pupil leader \
        referee umpire official invigilator steward guard left mitarbeiter",
    ),
    (Party(1), "machine bus resource"),
    (
        Party(2),
        "task job shift project option course role position slot timeslot topic paper \
        school hospital room seminar workshop activity stroke game session \
        duty mentor supervisor right aufgabe",
    ),
    (Choice, "choice pick wish"),
    (
        Capacity,
        "capacity cap upper high ub uij max maximum limit bandwidth throughput places \
        seats spaces slots spots quota vacancies openings kapazitat kapazitaet capacidad capacidade \
        capacite capacita capaciteit kapasitet",
    ),
    (Lower, "lower low lb lij min minimum least"),
    (
        Cost,
        "cost cij price fare freight tariff toll fee expense charge penalty wage pay salary bid tax surcharge \
        customs insurance haulage kosten \
        preis prijs fracht koszt costo coste custo cout prix precio kostnad",
    ),
    (
        Length,
        "distance dist length km kilometer kilometre mile mileage time duration hour minute \
        second latency delay entfernung afstand distanz zeit dauer distancia tiempo temps",
    ),
    (Rank, "rank ranking rang"),
    (
        Profit,
        "profit score benefit revenue utility reward margin saving satisfaction happiness \
        payoff contribution netback productivity suitability sale income gewinn nutzen beneficio ganancia lucro",
    ),
    (
        Weight,
        "weight w preference pref priority rating value val rate affinity points gewicht peso",
    ),
    (Currency, "usd eur euro gbp chf inr dollar"),
    (
        Supply,
        "supply available availability avail stock inventory production output \
        surplus angebot bestand vorrat voorraad oferta offre offerta disponible disponibilite disponibilita aanbod podaz",
    ),
    (
        Demand,
        "demand required requirement require req need needed order ordered consumption \
        deficit shortfall besoin bedarf nachfrage demanda demande domanda richiesta vraag popyt",
    ),
    (Balance, "balance imbalance bi b net rhs divergence saldo"),
    (
        Quantity,
        "quantity qty amount volume ton tonne truck truckload pallet vehicle size count \
        headcount menge cantidad",
    ),
    (Type, "type kind category"),
    (TwoWay, "undirected direction bidirectional twoway bothways symmetric"),
    (OneWay, "directed oneway"),
    (
        Decision,
        "flow ship shipment assign assignment allocation decision variable solution plan xij",
    ),
    (
        Total,
        "total subtotal sum objective reduced shadow slack used unused remaining received \
        shipped sent assigned inflow outflow lhs average mean summe gesamt totale",
    ),
    (Fixed, "fixed setup opening fixkosten"),
    (Gain, "gain loss multiplier yield efficiency shrinkage"),
    (Commodity, "commodity product sku item material period scenario produkt producto"),
    (
        Aside,
        "note comment remark description index unnamed no nr row lat latitude lon lng long \
        longitude x y pos posx posy coord elevation population age email mail phone date year zip \
        speed diameter osmid color colour status grade mark hw homework quiz exam midterm gpa section verdict",
    ),
    (
        Filler,
        "of the per a an at in out by for and each on unit bound number num shipping transport \
        transportation travel must equal hourly daily weekly monthly annual matrix table data ij grand \
        valid stockroom storeroom stockport stockton",
    ),
];

/// What a word means, in the singular or the plural.
pub fn meaning(word: &str) -> Meaning {
    static MEANINGS: LazyLock<HashMap<&str, Meaning>> = LazyLock::new(|| {
        let each = |&(meaning, words): &(Meaning, &'static str)| {
            words.split_ascii_whitespace().map(move |word| (word, meaning))
        };
        WORDS.iter().flat_map(each).collect()
    });
    let singular = |ending| word.strip_suffix(ending).filter(|stem| stem.len() > 2);
    let with_y = singular("ies").map(|stem| format!("{stem}y"));
    let forms = [Some(word), singular("s"), singular("es"), with_y.as_deref()];
    forms.into_iter().find_map(|form| MEANINGS.get(form?).copied()).unwrap_or(Unknown)
}
