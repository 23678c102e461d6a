//! Fields that judge or rewrite the whole URL.

use urlslice_core::{Tokenizer, Url};

use crate::context::Context;
use crate::normalize::{normalize, write_origin};
use crate::validate::first_problem;
use crate::{Value, canonical, resolve};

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
pub(crate) fn origin<'a>(url: &Url<'a>, context: &'a mut Context) -> Value<'a> {
    if url.scheme().is_none() || url.host().is_none_or(<[u8]>::is_empty) {
        return Value::Null;
    }
    context.buffer.clear();
    write_origin(url, context.kernel, &mut context.buffer);
    Value::Text(&context.buffer)
}

#[inline]
pub(crate) fn canonical<'a>(url: &Url<'a>, context: &'a mut Context) -> Value<'a> {
    canonical::write(url, context);
    Value::Text(&context.buffer)
}

#[inline]
pub(crate) fn surt<'a>(url: &Url<'a>, context: &'a mut Context) -> Value<'a> {
    context.buffer.clear();
    let written = context.surt.write(url, context.kernel, &mut context.buffer);
    written.map(|()| &context.buffer[..]).into()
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
