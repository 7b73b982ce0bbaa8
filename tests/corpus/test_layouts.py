"""Folders and tables as people have them: what loads, and what asks. `layouts.py` has the shorthand."""

import pytest

from tests.corpus.layouts import files_of, outcome
from tmcore.corpus import load_corpus

TEST, TRAIN = "test.en=S test.de=R", "train.en=ts train.de=tt"


def cases(text):
    """Each line is a layout, then `->`, then what is read."""
    lines = [line.format(TEST=TEST, TRAIN=TRAIN) for line in text.replace("\n    ", " ").strip().splitlines()]
    return pytest.mark.parametrize(("layout", "expected"), [line.split(" -> ") for line in lines])


@cases("""
t.csv=source:S,target:R,nllb:A,gpt4:B -> S>R A B
t.csv=mine:A,target:R,yours:B,source:S -> S>R A B
t.csv=src:S,mt:A,ref:R,score:N -> S>R A
t.csv=src:S,mt:A,pe:R -> S>R A
t.csv=source:S,draft:A,final:R -> S>R A
t.csv=id:N,English:S,German:R,Tower:A,Aya:B -> S>R A B
t.csv=source:S,target:R,Base:A,Large:B,big:C -> S>R A B C
t.csv=source_text:S,target_text:R,predicted_text:A -> S>R A
t.csv=source_sentence:S,reference_translation:R,machine_translation:A -> S>R A
t.csv=Source·(English):S,Human·translation:R,Google·Translate:A -> S>R A
t.csv=input:S,expected_output:R,output:A -> S>R A
t.csv=text:S,reference:R,prediction:A -> S>R A
t.csv=source:S,source_tagged:S~,target:R,mt:A -> S>R A
t.csv=source_clean:S~,source:S,target:R,mt:A -> S>R A
t.csv=source:S,target_tok:R~,target:R,mt:A -> S>R A
t.csv=source:S,target:A,reference:R -> S>R A
t.csv=source:S,ref1:R,ref2:R2,mt:A -> S>R ref=R2 A
t.csv=source:S,refB:R2,refA:R,mt:A -> S>R ref=R2 A
t.csv=source:S,reference:R,gold_finetuned:A,with_ref:B -> S>R A B
t.csv=source:S,reference:R,mt:A,register:L -> S>R A labels=L
t.csv=source_type:L,source:S,reference:R,mt:A -> S>R A labels=L
t.csv=source:L,en:S,de:R,mt:A -> S>R A labels=L
t.csv=en:S,de:R,fr:F,nllb_de:A,nllb_fr:B -> S>R A
t.csv=en:S,de:R,back_translation_en:B,nllb:A -> S>R A
t.csv=source:S,target:R,mt:A,comment:B -> S>R A
t.csv=reference:R,hypothesis:A -> ->R A
t.csv=source:S,translation:R,nllb:A,my_model:B -> S>R A B
t.jsonl=lp:L,source:S,target:R,mt:A -> S>R A
t.csv=source:S,target:R,with_context:A,gpt4_prompt2:B,prompt:C -> S>R A B
t.csv=Source·language:S,Target·language:R,MT:A -> S>R A
t.csv=Source:S,Gold·standard:R,System·A:A,System·B:B -> S>R A B
t.csv=English:S,German:R,Gloss:C,IPA:F,NLLB:A -> S>R A
t.csv=Source:B,English:S,German:R,MT:A -> asks: S>R A
t.csv=English:S,German:A,Native·speaker:R -> asks: S>R A
t.csv=Source:S,Target:A,Reviewer:R -> asks: S>R A
train.csv=source:ts,translated_text:tt test.csv=source:S,translated_text:R hyp.txt=A -> ts>tt S>R A
train.jsonl=input:ts,response:tt test.jsonl=input:S,response:R hyp.txt=A -> ts>tt S>R A
train.de-en.tsv=:tt,:ts test.de-en.tsv=:R,:S hyp.de=A -> ts>tt S>R A
t.csv=source:S,translation:A,mine:B -> asks: S>A B
t.csv=source:S,Translation:A,Corrected:R -> asks: S>R A
t.csv=source:S,target:A,post-edited:R -> asks: S>R A
t.csv=source:S,target:A,human:R -> asks: S>R A
t.csv=source:S,reference:R,gold:R2,mt:A -> asks: S>R ref=R2 A
t.csv=source:S,reference:R2,reviewed_reference:R,mt:A -> asks: S>R ref=R2 A
t.csv=source:S,anna:R,bert:A -> asks: S>R A
t.csv=source:S,old_target:R,new_target:A -> asks: S>R A
t.csv=question:S,reference:R,text:A -> asks: S>R A
t.csv=left:S,right:R,nllb:A -> asks: S>R A
t.csv=source:S,input:B,target:R,mt:A -> asks: S>R A
t.csv=source_v1:S,source_v2:B,target:R,mt:A -> asks: S>R A
{TRAIN} test.csv=source:S,nllb:A -> asks: ts>tt S>- A
{TRAIN} test.csv=source:S,mine:A -> asks: ts>tt S>A
{TEST} train.csv=question:ts,answer:tt -> asks: ts>tt S>R
{TEST} train.tsv=:ts,:tt -> ts>tt S>R
{TEST} train.csv=text:ts,translation:tt -> ts>tt S>R
{TEST} train.jsonl=input:ts,output:tt -> ts>tt S>R
{TEST} train.de-en.csv=source:ts,target:tt -> asks: tt>ts S>R
""")
def test_columns(write, layout, expected):
    assert outcome(write(files_of(layout)), "en", "de") == expected


@cases("""
{TEST} hyp.txt=A mine.de=B notes.txt=os -> S>R A B
{TEST} hyp.de=A ref2.de=R2 -> S>R ref=R2 A
{TEST} hyp.de=A references/test.de=R2 -> S>R ref=R2 A
{TEST} hyp.de=A ref.de=R -> S>R A
{TEST} hyp.de=A ref.de=R2 -> asks: S>R ref=R2 A
{TEST} hyp.de=A test.ref.de=R2 -> asks: S>R2 A R
{TEST} reference-free.de=A with_ref.de=B -> S>R A B
{TEST} hyp.de=A test.tok.de=R~ test.fr=F backup/test.de=R -> S>R A
{TEST} hyp.de=A tok/test.de=R~ tok/test.en=S~ -> S>R A
{TEST} hyp.de=A test.reviewed.de=R2 -> asks: S>R2 A R
{TEST} hyp.de=A hyp.en=B hyp.fr=F -> S>R A
{TEST} out/en-de.txt=A out/de-en.txt=B out/en-fr.txt=F -> S>R A
{TEST} en2de.mine.txt=A de2en.mine.txt=B -> S>R A
{TEST} mine.de=A mine.en=B -> asks: S>R A
{TEST} {TRAIN} mine.de=A mine.en=B -> ts>tt S>R A
{TEST} {TRAIN} dev.en=ds dev.de=dt dev.hyp.de=ot test.hyp.de=A -> ts>tt ds>dt S>R A
{TEST} {TRAIN} dev.en= dev.de= systems/later.de= log.txt= -> ts>tt S>R
{TEST} systems/a.txt=A systems/run/vocab.txt=ts systems/run/merges.txt=B systems/run/notes.txt=os -> S>R A
{TEST} results.csv=source:S,reference:R,nllb:A,mine:B -> S>R A B
{TEST} outputs.xlsx=first:A,second:B,third:C -> S>R A B C
{TEST} a/pred.jsonl=src:S,tgt:R,pred:A b/pred.jsonl=src:S,tgt:R,pred:B -> S>R A B
{TEST} mine.csv=source:S,translation:A -> S>R A
nllb.csv=source:S,reference:R,hypothesis:A gpt.csv=source:S,reference:R,hypothesis:B -> S>R A B
a/src.txt=S a/ref.txt=R a/hyp.txt=A b/src.txt=S b/ref.txt=R b/hyp.txt=B -> S>R A B
a/test.en=S a/test.de=R b/test.en=S b/test.de=A -> asks: S>R A
source.en=S reference.de=R mine.de=A -> S>R A
test.en=S ref.de=R mine.de=A -> S>R A
sources/test.en=S references/test.de=R outputs/mine.de=A -> S>R A
test.en=S references/anna.de=R references/bert.de=R2 systems/a.de=A -> S>R ref=R2 A
ref.txt=R hyp.txt=A -> ->R A
test.de=R systems/a.de=A -> ->R A
{TRAIN} test.en=S -> ts>tt S>-
{TRAIN} dev.en=ds dev.de=dt -> ts>tt ds>dt
{TRAIN} test.en=S systems/a.de=A -> asks: ts>tt S>- A
{TRAIN} test.en=S test.mine.de=A -> asks: ts>tt S>A
{TRAIN} test.en=S mine.txt=A -> ts>tt S>- A
{TRAIN} test.en=S run1/test.de=A -> asks: ts>tt S>A
{TRAIN} dev.en=S dev.de=R dev.hyp.de=A -> asks: ts>tt S>R A
{TEST} aya.txt=A test_big.txt=B test.bem=F -> S>R A B
{TEST} gen.out.sys=A gen.out.ref=R~ -> S>R A
{TEST} outputs/a.src=S outputs/a.ref=R outputs/a.hyp=A -> S>R A
{TEST} systems/a.de=A systems/a.fr=F -> S>R A
{TEST} systems/de.txt=A systems/aya.txt=B hyp.de=C hyp.rnn=F -> S>R A B C F
gen.out.sys=A gen.out.ref=R -> ->R A
outputs/src.txt=S outputs/ref.txt=R outputs/hyp.txt=A -> S>R A
outputs/a.jsonl=src:S,ref:R,hyp:A outputs/b.jsonl=src:S,ref:R,hyp:B -> S>R A B
test.csv=en:S,de:R test_predictions.csv=en:S,de:A -> S>R A
source.txt=S reference_de.txt=R reference_fr.txt=F output_de.txt=A output_fr.txt=B -> S>R A
de/test.src=S de/test.tgt=R de/hyp.txt=A fr/test.src=S fr/test.tgt=F fr/hyp.txt=B -> S>R A
french/test.csv=source:S,target:F,mt:B german/test.csv=source:S,target:R,mt:A -> S>R A
""")
def test_references_and_outputs(write, layout, expected):
    assert outcome(write(files_of(layout)), "en", "de") == expected


@cases("""
{TEST} train.a.en=ts train.a.de=tt train.b.en=us train.b.de=ut -> ts+us>tt+ut S>R
{TEST} train_1.en=ts train_1.de=tt train_2.en=us train_2.de=ut -> ts+us>tt+ut S>R
{TEST} train/a.tsv=en:ts,de:tt train/b.tsv=en:us,de:ut -> ts+us>tt+ut S>R
{TEST} {TRAIN} train_bt.en=us train_bt.de=ut -> asks: ts+us>tt+ut S>R
{TEST} {TRAIN} train.moses.en=ts~ train.moses.de=tt~ -> ts>tt S>R
{TEST} {TRAIN} train.clean.en=us train.clean.de=ut -> ts>tt S>R
{TEST} {TRAIN} train.tsv=en:ts,de:tt train.jsonl=en:ts,de:tt -> ts>tt S>R
{TEST} train.tok.en=ts~ train.tok.de=tt~ train.bpe.en=us train.bpe.de=ut -> ts~>tt~ S>R
{TEST} train.all.en=ts+us train.all.de=tt+ut train.a.en=ts train.a.de=tt -> ts+us>tt+ut S>R
{TEST} train.en=ts+us train.de=tt+ut train_small.en=ts train_small.de=tt -> ts+us>tt+ut S>R
{TEST} train.en-de.en=ts train.en-de.de=tt train.de-en.en=us train.de-en.de=ut -> ts>tt S>R
{TEST} {TRAIN} old/train.en=us old/train.de=ut corpus.en=os corpus.de=ot -> ts>tt S>R
{TEST} europarl.de-en.en=ts europarl.de-en.de=tt -> ts>tt S>R
{TEST} bible.en=ts bible.de=tt news.en=us news.de=ut -> asks: ts+us>tt+ut S>R
{TEST} all.en=ts+S all.de=tt+R -> asks: ts+S>tt+R S>R
{TEST} {TRAIN} dev.en=ds dev.de=dt valid.en=os valid.de=ot -> asks: ts>tt ds+os>dt+ot S>R
{TEST} {TRAIN} devtest.en=os devtest.de=ot -> ts>tt S>R
{TEST} {TRAIN} eval.en=os eval.de=ot -> asks: ts>tt S>R
{TEST} {TRAIN} test_bible.en=os test_bible.de=ot -> asks: ts>tt S>R
{TRAIN} test.a.en=S test.a.de=R test.b.en=os test.b.de=ot -> ts>tt S+os>R+ot
{TRAIN} test2016.en=S test2016.de=R test2017.en=os test2017.de=ot -> asks: ts>tt S>R
{TRAIN} test_a.en=S test_a.de=R test_b.en=os test_b.de=ot hyp.de=ot~ -> asks: ts>tt os>ot ot~
{TRAIN} flores/test.en=S flores/test.de=R ntrex/test.en=os ntrex/test.de=ot -> asks: ts>tt S>R
{TRAIN} museum.en=S museum.de=R -> asks: ts>tt S>R
{TRAIN} museum.en=S museum.de=R hyp.de=A -> ts>tt S>R A
{TEST} {TRAIN} train.all.en=ts+S train.all.de=tt+R -> asks: ts>tt S>R
{TEST} {TRAIN} train_test.en=ts+S train_test.de=tt+R -> asks: ts>tt S>R
{TEST} {TRAIN} train.tsv=:tt,:ts test.tsv=:R,:S -> ts>tt S>R
{TEST} hyp.de=A vocab.en=us vocab.de=ut mono.en=ts mono.de=ot -> S>R A
{TRAIN} test.a.en=os test.a.de=ot test.b.en=S test.b.de=R hyp.de=A -> asks: ts>tt S>R A
{TRAIN} a.test.en=B a.test.de=C b.test.en=S b.test.de=R b.test.hyp.de=A -> asks: ts>tt S>R A
source.txt=S reference.txt=R generate-test.csv=source:S~,reference:R~,output:A -> S>R A
{TEST} hyp.de=A results.csv=source:os,reference:ot,output:ot~ -> S>R A
raw/test.en=S raw/test.de=R prep/test.en=S~ prep/test.de=R~ hyp.de=A -> S>R A
memory.tsv=en:ts,de:tt results.csv=en:S,de:R,mine:A -> ts>tt S>R A
pairs.tsv=en:ts,de:tt results.csv=en:S,de:R,mine:A -> ts>tt S>R A
""")
def test_what_is_joined(write, layout, expected):
    assert outcome(write(files_of(layout)), "en", "de") == expected


@cases("""
dev/eng_Latn.dev=ds dev/deu_Latn.dev=dt dev/tir_Ethi.dev=os devtest/eng_Latn.devtest=S
    devtest/deu_Latn.devtest=R devtest/tir_Ethi.devtest=F devtest/bbj_Latn.devtest=B
    metadata_devtest.tsv=URL:N,domain:L hyp.txt=A -> ds>dt S>R A
devtest/eng_Latn.jsonl=id:N,text:S,topic:L devtest/deu_Latn.jsonl=id:N,text:R,topic:L
    devtest/fra_Latn.jsonl=id:N,text:F,topic:L hyp.txt=A -> S>R A
NTREX-128/newstest2019-src.eng.txt=S NTREX-128/newstest2019-ref.deu.txt=R
    NTREX-128/newstest2019-ref.eng-GB.txt=B NTREX-128/newstest2019-ref.nde.txt=F
    NTREX-128/newstest2019-ref.fra-CA.txt=C NTREX-additional/newstest2019-ref-2.spa.txt=R2 mt.txt=A -> S>R A
opus.de-en-train.de=tt opus.de-en-train.en=ts opus.de-en-dev.de=dt opus.de-en-dev.en=ds
    opus.de-en-test.de=R opus.de-en-test.en=S -> ts>tt ds>dt S>R
{TEST} Tatoeba.de-en.de=tt Tatoeba.de-en.en=ts Tatoeba.de-en.ids=us Tatoeba.de-en.xml=os -> ts>tt S>R
{TEST} NLLB.de-en.en=ts NLLB.de-en.de=tt NLLB.de-en.scores=us -> ts>tt S>R
deu-eng/train.src=tt deu-eng/train.trg=ts deu-eng/test.src=R deu-eng/test.trg=S -> ts>tt S>R
newstest2014-deen-src.en=S newstest2014-deen-ref.de=R newstest2014-deen-src.de=ot newstest2014-deen-ref.en=os
    hyp.de=A -> S>R A
train.src=ts train.trg=tt train.id=us test.src=S test.trg=R test.id=L -> ts>tt S>R
en-de_DE.jsonl=is_bad_source:N,source:S,target:R,original_target:R2
    en-fr_FR.jsonl=is_bad_source:N,source:S,target:F,original_target:B systems/a.txt=A -> S>R A
sources/en-de.txt=S references/en-de.refA.txt=R references/en-de.refB.txt=R2
    system-outputs/en-de/X.txt=A system-outputs/en-de/refB.txt=R2 system-outputs/en-de/refA.txt=R
    sources/de-en.txt=os references/de-en.refA.txt=ot system-outputs/de-en/X.txt=ot -> S>R ref=R2 A
sources/generaltest2022.en-de.src.en=S references/generaltest2022.en-de.ref.A.de=R
    system-outputs/generaltest2022.en-de.hyp.X.de=A system-outputs/generaltest2022.de-en.hyp.X.en=B -> S>R A
train.tags.en-de.en=ts train.tags.en-de.de=tt IWSLT17.TED.dev2010.en-de.en=ds IWSLT17.TED.dev2010.en-de.de=dt
    IWSLT17.TED.tst2015.en-de.en=S IWSLT17.TED.tst2015.en-de.de=R -> ts>tt ds>dt S>R
data/train-00000-of-00002.parquet=en:ts,de:tt data/train-00001-of-00002.parquet=en:us,de:ut
    data/test-00000-of-00001.parquet=en:S,de:R -> ts+us>tt+ut S>R
""")
def test_public_layouts(write, layout, expected):
    assert outcome(write(files_of(layout)), "en", "de") == expected


@cases("""
{TEST} runs/a/hyp.de=A runs/b/hyp.de=B -> S>R a=A b=B
{TEST} a/generated_predictions.txt=A b/generated_predictions.txt=B -> S>R a=A b=B
{TEST} a/test.de=A nllb.de=B -> S>R a=A nllb=B
{TEST} systems/a/out.de=A systems/b/out.de=B systems/c.v1.de=C -> S>R a=A b=B c.v1=C
{TEST} exp_a_en_de_news.txt=A exp_b_en_de_news.txt=B -> S>R a=A b=B
{TEST} nllb-1.3b.de=A nllb-3.3b.de=B -> S>R nllb-1.3b=A nllb-3.3b=B
{TEST} out/a/samples_2024-05-01.txt=A out/b/samples_2024-06-17.txt=B -> S>R a=A b=B
{TEST} a.csv=source:S,hyp:A b.csv=source:S,hyp:B -> S>R a=A b=B
""")
def test_a_system_is_named_by_what_tells_it_apart(write, layout, expected):
    assert outcome(write(files_of(layout)), "en", "de", names=True) == expected


@cases("""
test.en=S test.bbj=R byt5_en_bbj_news.txt=A -> S>R A
test.tar=R test.es=S systems/a.tar=A -> S>R A
t.csv=es:S,tar:R,nllb:A -> S>R A
t.csv=Spanish:S,Wixárika:R,nllb:A -> asks: S>R A
train.csv=Spanish:ts,Wixárika:tt test.csv=Spanish:S,Wixárika:R,mine:A -> ts>tt S>R A
train.en=ts train.id=tt test.en=S test.id=R systems/a.id=A -> ts>tt S>R A
train.csv=en:ts,mt:tt test.csv=en:S,mt:R,nllb:A -> ts>tt S>R A
test.en=S test.ref=R hyp.txt=A -> S>R A
train.complex=ts train.simple=tt test.complex=S test.simple=R systems/a.simple=A -> ts>tt S>R A
{TEST} {TRAIN} -> asks: ts>tt S>R
{TEST} {TRAIN} decoded.csv=source:S~,reference:R~,output:A -> ts>tt S>R A
{TRAIN} test.csv=source:S,reference:R,output:A -> asks: ts>tt S>R A
{TEST} systems/a.de=A systems/b.en=B -> asks: S>R A
en-de/test.en=S en-de/test.de=R en-de/train.en=ts en-de/train.de=tt -> ts>tt S>R
""")
def test_languages_that_the_user_does_not_name(write, layout, expected):
    assert outcome(write(files_of(layout))) == expected


@cases("""
en tpi t.csv=English:S,Tok·Pisin:R,NLLB:A -> S>R A
de hsb t.csv=German:S,Lower·Sorbian:F,Upper·Sorbian:R,NLLB:A -> S>R A
es quy t.csv=Español:S,Quechua:R,NLLB:A -> S>R A
es qu test.es=S test.quy=R hyp.txt=A -> S>R A
es quy quechua-spanish/train.es=ts quechua-spanish/train.quy=tt aymara-spanish/train.es=us
    aymara-spanish/train.aym=ut test.es=S test.quy=R test.aym=F -> ts>tt S>R
eng zho_simpl eng.devtest=S zho_simpl.devtest=R zho_trad.devtest=F hyp.txt=A -> S>R A
eng_Latn twi_Latn eng_Latn.devtest=S aka_Latn.devtest=F twi_Latn.devtest=R hyp.txt=A -> S>R A
aka twi train.aka=ts train.twi=tt test.aka=S test.twi=R -> ts>tt S>R
eng prs test-src.eng.txt=S test-ref.fas.txt=F test-ref.prs.txt=R hyp.txt=A -> S>R A
en bem source.txt=S bem/reference.txt=R ace/reference.txt=F bem/nllb.txt=A ace/nllb.txt=B -> S>R A
""")
def test_languages_of_many_names_and_kinds(write, layout, expected):
    source, target, files = layout.split(" ", 2)
    assert outcome(write(files_of(files)), source, target) == expected


@pytest.mark.parametrize("languages", [(), ("en", "de")])
def test_an_output_named_after_its_source_is_told_by_its_text(write, languages):
    files = {
        "test.en": "The house is small.\nWe went to the market this morning.\n",
        "test.de": "Das Haus ist klein.\nWir sind heute Morgen zum Markt gegangen.\n",
        "test.en.out": "Das Haus ist winzig.\nWir gingen heute Morgen zum Markt.\n",
    }
    corpus = load_corpus(write(files), *languages)
    assert (corpus.target_lang, [lines[0] for lines in corpus.systems.values()]) == (
        "de",
        ["Das Haus ist winzig."],
    )
