//! Fields that judge or rewrite the whole URL.

use urlslice_core::{Tokenizer, Url};

use crate::context::Context;
use crate::normalize::normalize;
use crate::validate::first_problem;
use crate::{Value, resolve};

#[inline]
pub(crate) fn kind<'a>(url: &Url<'a>, _: &mut Context) -> Value<'a> {
    Value::Text(resolve::kind(url).as_bytes())
}

#[inline]
pub(crate) fn resolved<'a>(url: &Url<'a>, context: &'a mut Context) -> Value<'a> {
    context.buffer.clear();
    resolve::resolve(url, url, &mut context.buffer).then_some(&context.buffer[..]).into()
}

#[inline]
pub(crate) fn normalized<'a>(url: &Url<'a>, context: &'a mut Context) -> Value<'a> {
    let tokenizer = Tokenizer::new().kernel(context.kernel).reading(context.reading);
    Value::Text(normalize(url, tokenizer, context.kernel, &mut context.buffer))
}

#[inline]
pub(crate) fn surt<'a>(url: &Url<'a>, context: &'a mut Context) -> Value<'a> {
    context.buffer.clear();
    context
        .surt
        .write(url, context.kernel, &mut context.buffer)
        .map(|()| &context.buffer[..])
        .into()
}

#[inline]
pub(crate) fn valid<'a>(url: &Url<'a>, context: &'a mut Context) -> Value<'a> {
    Value::Boolean(first_problem(url, context.kernel).is_none())
}

#[inline]
pub(crate) fn problem<'a>(url: &Url<'a>, context: &'a mut Context) -> Value<'a> {
    first_problem(url, context.kernel).map(|problem| problem.name.as_bytes()).into()
}

#[inline]
pub(crate) fn problem_at<'a>(url: &Url<'a>, context: &'a mut Context) -> Value<'a> {
    first_problem(url, context.kernel).map(|problem| problem.at as i64).into()
}
